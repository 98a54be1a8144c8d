// Package ident makes the ids of instances and tasks.
//
// An id is its moment of creation in microseconds followed by a node number.
// Order by id is therefore order by age, and one index serves both.
package ident

import (
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// NodeBits is how many low bits of an id hold the node number.
const NodeBits = 11

// EpochMicros is the time of id 0, 2020-01-01 UTC. Ids last until 2162.
const EpochMicros = 1_577_836_800_000_000

// base is a power of two, which makes writing an id several times faster.
const base = 32

// ID names an instance or a task. Zero names nothing.
type ID int64

// Time returns when the id was made.
func (id ID) Time() time.Time {
	return time.UnixMicro(int64(id)>>NodeBits + EpochMicros).UTC()
}

// FirstAt returns the lowest id that can be made at or after t.
func FirstAt(t time.Time) ID {
	const last = 1<<(63-NodeBits) - 1
	return ID(min(max(t.UnixMicro()-EpochMicros, 0), last) << NodeBits)
}

func (id ID) String() string { return strconv.FormatInt(int64(id), base) }

// Ref is the id that clients see. A task's includes its instance's, so that a
// command can be routed without a look-up.
type Ref struct {
	Instance ID
	Task     ID // zero if the ref names the instance
}

// Append writes the ref as text that needs no escaping in JSON or a URL.
func (r Ref) Append(dst []byte) []byte {
	dst = strconv.AppendInt(dst, int64(r.Instance), base)
	if r.Task != 0 {
		dst = strconv.AppendInt(append(dst, '_'), int64(r.Task), base)
	}
	return dst
}

func (r Ref) String() string { return string(r.Append(nil)) }

// ParseRef reads what Append wrote. Any other text gives the zero Ref.
func ParseRef(text string) Ref {
	first, second, _ := strings.Cut(text, "_")
	instance, _ := strconv.ParseInt(first, base, 64)
	task, _ := strconv.ParseInt(second, base, 64)
	ref := Ref{ID(instance), ID(task)}
	if instance <= 0 || task < 0 || ref.String() != text {
		return Ref{}
	}
	return ref
}

// Source makes rising ids for one node. It is safe for concurrent use.
type Source struct {
	node int64
	last atomic.Int64
}

// NewSource returns the source for a node number.
func NewSource(node int64) *Source { return &Source{node: node % (1 << NodeBits)} }

// Next returns an id for the moment now, or just after the last id if that is later.
func (s *Source) Next(now time.Time) ID {
	for {
		last := s.last.Load()
		next := max(now.UnixMicro()-EpochMicros, last+1)
		if s.last.CompareAndSwap(last, next) {
			return ID(next<<NodeBits | s.node)
		}
	}
}
