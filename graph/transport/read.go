package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// MaxJSONDepth is far beyond what any input may be, and below the depth at which encoding/json gives up.
const MaxJSONDepth = 1000

// What decoded JSON takes, with the copy that coercing it makes.
const (
	bytesPerValue  = 64
	bytesPerObject = 400
)

func tooLarge(limit int64) error {
	return fault.New(fault.LimitExceeded, "the request is larger than %d MB", limit>>20)
}

func unreadable(cause error) error {
	return fault.New(fault.BadInput, "the request cannot be read: %v", cause)
}

// ReadAll reads at most limit bytes. They count against the share of ctx as
// they arrive, so a client that only promises a large body holds nothing.
func ReadAll(ctx context.Context, into *bytes.Buffer, r io.Reader, limit int64) error {
	for {
		if into.Available() == 0 {
			more := min(max(into.Len(), bytes.MinRead), int(limit)+1-into.Len())
			if err := budget.Take(ctx, more); err != nil {
				return err
			}
			into.Grow(more)
		}
		room := into.AvailableBuffer()
		n, err := r.Read(room[:cap(room)])
		switch into.Write(room[:n]); {
		case int64(into.Len()) > limit:
			return tooLarge(limit)
		case err == io.EOF:
			return nil
		case err != nil:
			return unreadable(err)
		}
	}
}

// decode refuses what encoding/json would change in silence, and what would not fit in memory.
func decode(ctx context.Context, text []byte, into any) error {
	if !utf8.Valid(text) {
		return errors.New("it is not UTF-8")
	}
	if err := Weigh(ctx, text); err != nil {
		return err
	}
	return value.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), into)
}

// Weigh takes the memory that decoding JSON needs, which can be fifty times its length.
func Weigh(ctx context.Context, text []byte) error {
	size, depth := 2*len(text), 0
	if len(text) <= MaxJSONDepth {
		return budget.Take(ctx, size)
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case ',':
			size += bytesPerValue
		case '{':
			size += bytesPerObject
			fallthrough
		case '[':
			if size, depth = size+bytesPerValue, depth+1; depth > MaxJSONDepth {
				return fault.New(fault.LimitExceeded, "the request is nested more than %d deep", MaxJSONDepth)
			}
		case '}', ']':
			depth--
		}
	}
	return budget.Take(ctx, size)
}
