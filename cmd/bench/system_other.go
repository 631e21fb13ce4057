//go:build !unix

package main

import "os"

// peakMemory is not measured here; the table leaves it blank.
func peakMemory(*os.ProcessState) int64 { return 0 }

func flushDisk() {}
