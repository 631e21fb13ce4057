package main

import (
	"fmt"
	"runtime"
	"strings"
)

const mebibyte = 1 << 20

// A target is what a row must reach. A zero field asks nothing.
type target struct {
	fasterBy, aimFasterBy float64 // their time ÷ ours, at least
	within                float64 // our time ÷ theirs, at most
	peakMiB, aimPeakMiB   int64
	sizeWithin            float64 // our database ÷ theirs, at most
}

// A row compares citetrace with a peer, or with itself on other work.
type row struct {
	work, against string
	ours, theirs  measurement
	target        target
}

func tableHead(b *bench) string {
	return fmt.Sprintf("Medians of %d rounds at scale %g, on %d cores (%s/%s). Peak is the largest single process.\n\n",
		b.rounds, b.scale, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH) +
		"| Work | Against | citetrace | Other | Ratio | Must reach | Aim for | Verdict | Peak MiB | Other's peak | File MB | Other's file |\n" +
		"|---|---|--:|--:|--:|---|---|---|--:|--:|--:|--:|\n"
}

func (r row) String() string {
	ratio := fmt.Sprintf("%.2fx the time", r.timeRatio())
	if r.target.fasterBy > 0 {
		ratio = fmt.Sprintf("%.2fx as fast", 1/r.timeRatio())
	}
	must, aim := r.target.describe()
	return "| " + strings.Join([]string{
		r.work, r.against, seconds(r.ours), seconds(r.theirs), ratio, must, aim, r.verdict(),
		amount(r.ours.peakBytes, mebibyte), amount(r.theirs.peakBytes, mebibyte),
		amount(r.ours.fileSize, 1e6), amount(r.theirs.fileSize, 1e6),
	}, " | ") + " |"
}

func (r row) timeRatio() float64 { return r.ours.time.Seconds() / r.theirs.time.Seconds() }

func (r row) verdict() string {
	var missed []string
	t := r.target
	if r.timeRatio()*t.fasterBy > 1 || t.within > 0 && r.timeRatio() > t.within {
		missed = append(missed, "time")
	}
	if t.peakMiB > 0 && r.ours.peakBytes > t.peakMiB*mebibyte {
		missed = append(missed, "memory")
	}
	if t.sizeWithin > 0 && float64(r.ours.fileSize) > t.sizeWithin*float64(r.theirs.fileSize) {
		missed = append(missed, "size")
	}
	if len(missed) > 0 {
		return "**missed: " + strings.Join(missed, ", ") + "**"
	}
	return "met"
}

func (t target) describe() (must, aim string) {
	must = fmt.Sprintf("at most %gx", t.within)
	if t.fasterBy > 0 {
		must = fmt.Sprintf("%gx", t.fasterBy)
	}
	if t.aimFasterBy > 0 {
		aim = fmt.Sprintf("%gx", t.aimFasterBy)
	}
	if t.peakMiB > 0 {
		must, aim = fmt.Sprintf("%s, %d MiB", must, t.peakMiB), fmt.Sprintf("%d MiB", t.aimPeakMiB)
	}
	if t.sizeWithin > 0 {
		must += fmt.Sprintf(", file within %gx", t.sizeWithin)
	}
	return must, aim
}

func seconds(m measurement) string { return fmt.Sprintf("%.3f s", m.time.Seconds()) }

// amount is blank for what was not measured.
func amount(bytes int64, unit float64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", float64(bytes)/unit)
}
