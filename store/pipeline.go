package store

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// maxPipelined bounds the reads that share a round trip.
const maxPipelined = 16

// rowFunc takes the values of a row as PostgreSQL sent them. They are valid only during the call.
type rowFunc func([]pgconn.FieldDescription, [][]byte)

// read is a short statement on its way through a reader.
type read struct {
	sql  string
	args []any
	row  rowFunc
	done chan error
}

// startReaders starts the goroutines that send the short reads of concurrent
// requests together, which saves both sides most of their system calls.
func (s *Store) startReaders() {
	s.reads = make(chan *read, maxQueued)
	for range min(max(runtime.GOMAXPROCS(0), 2), 8) {
		s.running.Go(func() {
			for reads := gather(s, s.reads, maxPipelined); reads != nil; reads = gather(s, s.reads, maxPipelined) {
				for len(reads) > 0 {
					reads = s.pipeline(reads)
				}
			}
		})
	}
}

// gather waits for one item, and adds those that are waiting already. No timer
// holds it open. It returns nil once the store is closed.
func gather[T any](s *Store, queue chan T, most int) (items []T) {
	select {
	case <-s.closed:
		return nil
	case first := <-queue:
		items = append(make([]T, 0, min(len(queue)+1, most)), first)
	}
	for len(items) < most {
		select {
		case next := <-queue:
			items = append(items, next)
		default:
			return items
		}
	}
	return items
}

// pipeline answers reads until one fails, and returns those after it.
func (s *Store) pipeline(reads []*read) (rest []*read) {
	batch := &pgx.Batch{}
	for _, r := range reads {
		batch.Queue(r.sql, r.args...)
	}
	results := s.pinned.SendBatch(context.Background(), batch)
	defer func() { _ = results.Close() }() // each read has had its error
	for i, r := range reads {
		rows, _ := results.Query()
		err := scanRows(rows, r.row)
		// A statement that cannot be prepared fails the first of its batch, whichever that is.
		if _, early := errors.AsType[pgx.ErrPreprocessingBatch](err); early && len(reads) > 1 {
			for i := range reads {
				s.pipeline(reads[i : i+1])
			}
			return nil
		}
		if r.done <- err; err != nil {
			return reads[i+1:]
		}
	}
	return nil
}

func scanRows(rows pgx.Rows, row rowFunc) (err error) {
	defer rows.Close()
	defer func() {
		if cause := recover(); cause != nil { // a broken invariant fails its request, not the node
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	for rows.Next() {
		row(rows.FieldDescriptions(), rows.RawValues())
	}
	rows.Close()
	return rows.Err()
}
