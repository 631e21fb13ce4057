package store

import (
	"context"
	"errors"
	"sync"

	"citetrace/schema"
)

const mostWaitingBytes = 32 << 20

// An origin is who sent a waiting copy.
type origin struct{ recordID, fileID, account string }

// wait queues a copy and reports whether it is the one that filled the queue.
func (l *Loader) wait(c schema.Copy) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	turn := c.Turn
	if earlier := l.waiting[turn.ID]; earlier != nil {
		turn = schema.Merge(earlier, turn)
	}
	l.waiting[turn.ID] = turn
	l.waitingOrigin = append(l.waitingOrigin, origin{turn.ID, c.FileID, c.Turn.Account})
	wasFull := l.waitingBytes > mostWaitingBytes
	const bytesPerRow = 700
	l.waitingBytes += textOf(turn) + bytesPerRow*(1+len(turn.Sources)+len(turn.Citations))
	return !wasFull && l.waitingBytes > mostWaitingBytes
}

// mergeWaiting commits every writer, then merges the waiting copies.
func (l *Loader) mergeWaiting() error {
	l.pause.Lock()
	defer l.pause.Unlock()
	writers := l.takeWriters()
	defer func() {
		for _, w := range writers {
			l.writers <- w
		}
	}()
	if err := l.failed(); err != nil {
		return err
	}
	failures := make([]error, len(writers))
	var commits sync.WaitGroup
	for i, w := range writers {
		if tx := w.tx; tx != nil {
			w.tx = nil
			commits.Go(func() { failures[i] = tx.commit() })
		}
	}
	commits.Wait()
	if l.fail(errors.Join(failures...)); l.failed() == nil && len(l.waiting) > 0 {
		l.fail(l.merge(context.Background()))
	}
	return l.failed()
}

func (l *Loader) merge(ctx context.Context) error {
	var accounts map[string]string
	err := l.db.transactWithRoom(ctx, func(tx *transaction) (err error) {
		accounts, err = tx.mergeTurns(ctx, l.waiting)
		return err
	})
	if err != nil {
		return err
	}
	for _, from := range l.waitingOrigin {
		if stored := accounts[from.recordID]; stored != from.account && stored != schema.Unassigned && from.account != schema.Unassigned {
			l.ledger.noteSharedTurn(from.fileID, stored)
		}
	}
	l.waiting, l.waitingOrigin, l.waitingBytes = map[string]*schema.Turn{}, nil, 0
	return nil
}
