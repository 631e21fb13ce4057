package main

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector makes Go collect after a fixed amount of garbage, until stop is
// called. By default it collects when the heap has doubled: every few
// milliseconds in a small load, and too late for flat memory in a large one.
func paceCollector() (stop func()) {
	const garbageBytes, leastPercent, mostPercent = 48 << 20, 20, 800
	previous := debug.SetGCPercent(mostPercent)
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(25 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticks:
				metrics.Read(live)
				debug.SetGCPercent(min(max(leastPercent, int(100*garbageBytes/max(1, live[0].Value.Uint64()))), mostPercent))
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
		debug.SetGCPercent(previous)
	}
}
