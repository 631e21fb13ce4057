package main

import (
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// A piece is one conversation, spelled as an element of an export or as entries of a HAR.
type piece struct {
	bytes []byte
	truth *tally
}

// A limit ends a large input at the first conversation that reaches either figure. Zero sets no limit.
type limit struct{ bytes, prompts int }

func (l limit) isReached(bytes, prompts int) bool {
	return l.bytes > 0 && bytes >= l.bytes || l.prompts > 0 && prompts >= l.prompts
}

// percent rounds up, so that a limit never turns into none.
func (l limit) percent(p int) limit { return limit{(l.bytes*p + 99) / 100, (l.prompts*p + 99) / 100} }

// A series is a run of numbered pieces.
type series struct {
	spell func(name string) piece
	name  string
	limit limit
}

// pieces yields the series in order, while the other cores work a few pieces ahead.
func (s series) pieces() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		ahead := make(chan chan piece, 8*runtime.GOMAXPROCS(0))
		for next, bytes, prompts := 0, 0, 0; !s.limit.isReached(bytes, prompts); {
			for ; len(ahead) < cap(ahead); next++ {
				result, name := make(chan piece, 1), s.name+strconv.Itoa(next)
				ahead <- result
				go func() { result <- s.spell(name) }()
			}
			p := <-<-ahead
			if !yield(p) {
				return
			}
			bytes, prompts = bytes+len(p.bytes), prompts+p.truth.Records
		}
	}
}

// A layout is what surrounds and separates the pieces in a file.
type layout struct{ opening, separator, closing string }

func (l layout) write(w io.Writer, truth *tally, all ...iter.Seq[piece]) error {
	before := l.opening
	for _, pieces := range all {
		for p := range pieces {
			if _, err := io.WriteString(w, before); err != nil {
				return err
			}
			if _, err := w.Write(p.bytes); err != nil {
				return err
			}
			before = l.separator
			truth.addTally(p.truth)
		}
	}
	_, err := io.WriteString(w, l.closing)
	return err
}

func exportLayout() layout { return layout{"[", ", ", "]"} }
func harLayout() layout    { return layout{harOpening, ",", harClosing} }

func (p *population) exportPiece(name string) piece {
	c, _ := p.conversation(name)
	truth := newTally()
	for _, t := range c.turns {
		t.isExportOnly = true
		truth.addChatGPT(t)
	}
	return piece{pythonJSON().append(make([]byte, 0, 48<<10), conversationJSON(c), 0), truth}
}

// harPiece is the traffic of one turn: its stream among telemetry, some 700 KB in all, as in real captures.
func (p *population) harPiece(name string) piece {
	const stackDepth = 16
	c, r := p.conversation(name)
	t := c.last()
	exchanges := []exchange{preparation(t), promptExchange(t, framedStream(pythonJSON(), t))}
	for i := range r.between(60, 118) {
		exchanges = append(exchanges, telemetry(r, t.askedAt.Add(time.Duration(i)*time.Second), stackDepth))
	}
	truth := newTally()
	truth.addChatGPT(t)
	return piece{appendEntries(make([]byte, 0, 1<<20), r, exchanges...), truth}
}

func writeHARFolder(folder string, truth *tally, pieces iter.Seq[piece]) error {
	for p := range pieces {
		name := filepath.Join(folder, fmt.Sprintf("synthetic-%06d.har", truth.Records+1))
		err := writeFile(name, func(w io.Writer) error { return harLayout().write(w, truth, slices.Values([]piece{p})) })
		if err != nil {
			return err
		}
	}
	return nil
}
