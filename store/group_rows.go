package store

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

func (t *transaction) addInstance(l *layout, e *entry) {
	in, id := e.after, int64(e.after.ID)
	var data, failures []byte
	if e.migrated() {
		t.addMigration(l, e)
	}
	if e.before == nil || e.migrated() || len(e.written) > 0 {
		data = t.addData(l, e)
	}
	if len(in.Errors) > 0 {
		failures, _ = json.Marshal(in.Errors)
	}
	flow, _ := json.Marshal(in.Flow)
	row := []any{id, e.step, string(in.State), in.Folio, in.FinishedAt, in.Revision, data, flow, failures, strconv.FormatBool(in.Wide()), int64(in.Version)}
	fields := l.values(in)
	indexRow := append([]any{id, int64(in.Version), string(in.State)}, fields...)
	if e.before == nil {
		t.add(inserting, insertInstance, append(row, in.Process, in.Originator)...)
		t.add(inserting, l.insertIndex, indexRow...)
		t.addViewer(in, 0, in.Originator)
	} else {
		t.add(locking, updateInstance, row...)
		if in.State != e.before.State || e.migrated() || slices.ContainsFunc(l.kept, func(c indexColumn) bool { return slices.Contains(e.written, c.Field) }) {
			t.add(inserting, l.updateIndex, indexRow...)
		}
	}
	for _, a := range e.attached {
		t.add(inserting, insertLink, a.File, id, a.ClientEvent, a.Field, in.Process)
	}
	before := cmp.Or(e.before, &machine.Instance{})
	t.addGrants(in, before.Flow.Grants)
	t.addListeners(before, in)
	was := make(map[ident.ID]*machine.Task, len(before.Tasks))
	for _, task := range before.Tasks {
		was[task.ID] = task
	}
	for _, task := range in.Tasks {
		if task != was[task.ID] { // as each is when the data changes
			t.addTask(in, was[task.ID], task)
			t.addOpenRows(l, in, was[task.ID], task, fields)
		}
	}
}

// addViewer lets a principal view an instance for another reason than an open task.
func (t *transaction) addViewer(in *machine.Instance, tag int64, principal string) {
	t.add(inserting, insertViewer, int64(in.ID), principal, tag, in.Process, nil, nil, nil)
}

func (t *transaction) addGrants(in *machine.Instance, before []machine.Grant) {
	for _, g := range before {
		if !slices.Contains(in.Flow.Grants, g) {
			t.add(deleting, deleteViewer, int64(in.ID), g.Principal, g.Tag)
		}
	}
	for _, g := range in.Flow.Grants {
		if !slices.Contains(before, g) {
			t.addViewer(in, g.Tag, g.Principal)
		}
	}
}

// addData returns the instance's data column, and writes what is stored apart from it.
func (t *transaction) addData(l *layout, e *entry) []byte {
	in, data := e.after, append(make([]byte, 0, 256), '{')
	for _, f := range l.Version(in.Version).Fields {
		v := in.Data[f.Name]
		_, apart := v.(machine.Unloaded)
		if v != nil {
			data = value.AppendKey(data, f.Name)
			start := len(data)
			if data = f.Append(data, v); !apart && (f.OnDemand || len(data)-start > largeBytes && !f.Indexed) {
				if apart = true; !e.apart[f.Name] || slices.Contains(e.written, f.Name) {
					t.add(inserting, putLarge, int64(in.ID), f.Name, data[start:])
				}
				data = append(data[:start], "null"...)
			}
		}
		if e.apart[f.Name] && !apart {
			t.add(deleting, deleteLarge, int64(in.ID), f.Name)
		}
	}
	return append(data, '}')
}

func (t *transaction) addTask(in *machine.Instance, before, task *machine.Task) {
	id, taskID := int64(in.ID), int64(task.ID)
	row := []any{
		id, taskID, string(task.Status), text(task.Owner), encodeURLs(task), text(task.Instructions),
		[]byte(task.Data), text(task.Action), text(task.Comment), task.FinishedAt,
		task.DueAt, value.AppendStrings(nil, task.Assignees), value.AppendStrings(nil, task.Excluded), encodeRouting(task),
	}
	if before == nil {
		t.add(inserting, insertTask, append(row, int64(task.Branch), task.Priority, in.Process, task.Activity, task.ClientEvent, value.AppendStrings(nil, task.Platforms))...)
	} else {
		t.add(inserting, updateTask, row...)
	}
	if task.Status == machine.Done {
		t.addViewer(in, 0, task.Owner)
	}
	if before != nil && before.DueAt.Equal(task.DueAt) && reflect.DeepEqual(before.Offers(), task.Offers()) {
		return
	}
	for _, offer := range before.Offers() {
		t.add(deleting, deleteViewer, id, offer.Principal, taskID)
	}
	for _, offer := range task.Offers() {
		t.add(inserting, insertViewer, id, offer.Principal, taskID, in.Process, array(offer.Unless), task.DueAt, task.Priority)
	}
}

func (t *transaction) addOpenRows(l *layout, in *machine.Instance, before, task *machine.Task, fields []any) {
	for _, offer := range before.Offers() {
		t.add(deleting, l.deleteOpen, offer.Principal, int64(task.ID))
	}
	for _, offer := range task.Offers() {
		t.add(inserting, l.insertOpen, append([]any{
			offer.Principal, int64(task.ID), int64(in.ID), array(offer.Unless), int64(in.Version), in.Folio,
			task.Activity, task.ClientEvent, string(task.Status), text(task.Owner),
			value.AppendStrings(nil, task.Assignees), value.AppendStrings(nil, task.Platforms), task.Priority, task.DueAt,
		}, fields...)...)
	}
}

func encodeRouting(t *machine.Task) []byte {
	if reflect.ValueOf(&t.Routing).Elem().IsZero() {
		return nil
	}
	routing, _ := json.Marshal(&t.Routing)
	return routing
}

func encodeURLs(t *machine.Task) []byte {
	if len(t.URLs) == 0 {
		return nil
	}
	out := []byte{'{'}
	for _, platform := range t.Platforms {
		if url := t.URLs[platform]; url != "" {
			out = value.AppendString(value.AppendKey(out, platform), url)
		}
	}
	return append(out, '}')
}

// text is null for "".
func text(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// array is null for no items.
func array(items []string) any {
	if len(items) == 0 {
		return nil
	}
	return sqlb.Array(items)
}
