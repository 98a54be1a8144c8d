package store

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// Record is an instance, or a task with its instance. Its properties are JSON,
// ready to be sent. One that was read has only those that were asked for; one
// that a write returned has all.
type Record struct {
	ident.Ref
	Process *definition.Lineage
	Version *definition.Version
	// ClientEvent is nil for an instance.
	ClientEvent *definition.ClientEvent

	sheet *sheet
	first int // the index of its first cell
	// open holds the instance's open tasks, if it was read with them.
	open *[]*Record

	*written
}

// written is what a write has left.
type written struct {
	instance *machine.Instance
	task     *machine.Task
}

// Apart is the JSON of a datafield whose value must be read with View.LargeValues.
const Apart = "null"

func liveRecord(process *definition.Lineage, in *machine.Instance, t *machine.Task) *Record {
	r := &Record{Ref: ident.Ref{Instance: in.ID}, Process: process, Version: process.Version(in.Version), written: &written{in, t}}
	if t != nil {
		r.Task, r.ClientEvent = t.ID, r.Version.ClientEvent(t.ClientEvent)
	}
	return r
}

// OpenTasks returns the open tasks of the instance, if the record knows them.
func (r *Record) OpenTasks() (tasks []*Record, known bool) {
	if r.open != nil {
		tasks, known = *r.open, true
	} else if r.written != nil && !r.instance.Partial {
		known = true
		for _, t := range r.instance.Tasks {
			if t.Live() {
				tasks = append(tasks, liveRecord(r.Process, r.instance, t))
			}
		}
	}
	slices.SortFunc(tasks, func(a, b *Record) int { return cmp.Compare(a.Task, b.Task) })
	return tasks, known
}

// JSON returns a property, or nothing if it is empty. The caller must not change it.
func (r *Record) JSON(p query.Property) []byte {
	var cell []byte
	if r.written != nil {
		cell = r.live(p)
	} else {
		cell = r.sheet.cell(r.first, p)
	}
	if len(cell) == 0 && r.Version != r.Process.Newest {
		if f := r.Process.Property(string(p)); f != nil && f.Fallback != nil && r.Version.Number < f.Since {
			return f.Append(nil, f.Fallback)
		}
	}
	return cell
}

var liveCells = map[query.Property]func(*machine.Instance, *machine.Task) any{
	query.Folio:        func(in *machine.Instance, _ *machine.Task) any { return in.Folio },
	query.State:        func(in *machine.Instance, _ *machine.Task) any { return in.State },
	query.Originator:   func(in *machine.Instance, _ *machine.Task) any { return in.Originator },
	query.FinishedAt:   func(in *machine.Instance, _ *machine.Task) any { return moment(in.FinishedAt) },
	query.Revision:     func(in *machine.Instance, _ *machine.Task) any { return in.Revision },
	query.Errors:       func(in *machine.Instance, _ *machine.Task) any { return in.Errors },
	query.Status:       func(_ *machine.Instance, t *machine.Task) any { return t.Status },
	query.Owner:        func(_ *machine.Instance, t *machine.Task) any { return text(t.Owner) },
	query.Assignees:    func(_ *machine.Instance, t *machine.Task) any { return t.Assignees },
	query.Instructions: func(_ *machine.Instance, t *machine.Task) any { return text(t.Instructions) },
	query.URLs:         func(_ *machine.Instance, t *machine.Task) any { return json.RawMessage(encodeURLs(t)) },
	query.Flow:         func(in *machine.Instance, _ *machine.Task) any { return in.Flow },
	query.Routing:      func(_ *machine.Instance, t *machine.Task) any { return t.Routing },
	query.DueAt:        func(_ *machine.Instance, t *machine.Task) any { return moment(t.DueAt) },
	query.Priority:     func(_ *machine.Instance, t *machine.Task) any { return t.Priority },
}

func moment(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC()
}

func (r *Record) live(p query.Property) (cell []byte) {
	name, ofActivity := p.Datafield()
	switch v := r.instance.Data[name]; {
	case ofActivity:
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(r.task.Data, &fields) // no data gives no fields
		return fields[name]
	case v == machine.Unloaded{}:
		return []byte(Apart)
	case v != nil:
		return r.Version.Fields.Get(name).Append(nil, v)
	case liveCells[p] != nil:
		if cell, _ = json.Marshal(liveCells[p](r.instance, r.task)); string(cell) == "null" {
			return nil
		}
	}
	return cell
}

// appendCell turns a value into JSON. pgx asks for JSON and text as they are,
// and for the other types in PostgreSQL's binary format.
func appendCell(dst []byte, oid uint32, raw []byte) []byte {
	if raw == nil {
		return dst
	}
	switch oid {
	case pgtype.JSONOID, pgtype.JSONBOID:
		return append(dst, raw...)
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID:
		return strconv.AppendInt(dst, integer(raw), 10)
	case pgtype.Float4OID:
		return appendFloat(dst, float64(math.Float32frombits(binary.BigEndian.Uint32(raw))), 32)
	case pgtype.Float8OID:
		return appendFloat(dst, math.Float64frombits(binary.BigEndian.Uint64(raw)), 64)
	case pgtype.BoolOID:
		return strconv.AppendBool(dst, raw[0] != 0)
	case pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID:
		switch n, most := integer(raw), int64(1)<<(8*len(raw)-1)-1; {
		case n == most:
			return append(dst, `"infinity"`...)
		case n == ^most:
			return append(dst, `"-infinity"`...)
		case oid == pgtype.DateOID:
			return append((epochDay + value.Day(n)).Append(append(dst, '"')), '"')
		default:
			return value.AppendTime(dst, time.UnixMicro(sqlb.Epoch.UnixMicro()+n))
		}
	}
	return value.AppendString(dst, raw)
}

var epochDay = value.DayOf(sqlb.Epoch)

// appendFloat quotes what JSON has no number for, which only a table can hold.
func appendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return strconv.AppendQuote(dst, strconv.FormatFloat(f, 'f', -1, bits))
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

func integer(raw []byte) int64 {
	switch len(raw) {
	case 2:
		return int64(int16(binary.BigEndian.Uint16(raw)))
	case 4:
		return int64(int32(binary.BigEndian.Uint32(raw)))
	}
	return int64(binary.BigEndian.Uint64(raw))
}
