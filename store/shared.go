package store

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
)

// readShared parses only the calendars and SmartObjects that differ from the old ones.
func readShared(ctx context.Context, tx pgx.Tx, old *definition.Shared) (*definition.Shared, error) {
	shared := &definition.Shared{Settings: map[string]definition.Setting{}, Calendars: map[string]definition.Calendar{}, Modules: map[definition.Origin]string{}}
	rows, _ := tx.Query(ctx, "select kind, project, name, source, coalesce(value, source) from shared")
	var kind, project, name, source, now string
	objects := definition.SmartObjects{}
	shared.Sources = map[definition.Document]string{}
	_, err := pgx.ForEachRow(rows, []any{&kind, &project, &name, &source, &now}, func() (err error) {
		switch {
		case kind == "setting":
			shared.Settings[name] = definition.Setting{First: value.Document(source), Value: value.Document(now)}
		case kind == "module":
			shared.Modules[definition.Origin{Project: project, Path: name}] = source
		case slices.Contains(definition.BusKinds, kind):
			shared.Sources[definition.Document{Kind: kind, Name: name}] = source
		case kind == "smartobject":
			objects[name] = &definition.SmartObject{Source: source}
			err = json.Unmarshal([]byte(now), &objects[name].Table)
		case old != nil && old.Calendars[name].Source == source:
			shared.Calendars[name] = old.Calendars[name]
		default:
			shared.Calendars[name], err = definition.LoadCalendar(name, source)
		}
		return err
	})
	if err == nil && old != nil && objects.Equal(old.Objects) {
		shared.Objects = old.Objects
	} else if err == nil {
		shared.Objects, err = definition.LoadSmartObjects(objects)
	}
	return shared, err
}

// putShared writes only what the files have changed, so that an administrator's value stands until then.
func (c *control) putShared(ctx context.Context, shared *definition.Shared) error {
	batch, old := &pgx.Batch{}, c.world.Shared
	put := func(kind, project, name, source string, changed bool) {
		if changed {
			batch.Queue("insert into shared values ($1, $2, $3, $4) on conflict (kind, project, name) do update set source = $4, value = null", kind, project, name, source)
		}
	}
	for name, setting := range shared.Settings {
		put("setting", "", name, string(setting.First), setting.First != old.Settings[name].First)
	}
	for name, calendar := range shared.Calendars {
		put("calendar", "", name, calendar.Source, calendar.Source != old.Calendars[name].Source)
	}
	for origin, code := range shared.Modules {
		was, known := old.Modules[origin]
		put("module", origin.Project, origin.Path, code, !known || code != was)
	}
	for d, source := range shared.Sources {
		if put(d.Kind, "", d.Name, source, source != old.Sources[d]); source != old.Sources[d] {
			batch.Queue("update head set generation = epoch")
		}
	}
	for name, o := range shared.Objects {
		if o.Differs(old.Objects[name]) {
			table, _ := json.Marshal(o.Table)
			put("smartobject", "", name, o.Source, true)
			batch.Queue("with raised as (update head set generation = epoch) update shared set value = $2 where kind = 'smartobject' and name = $1", name, string(table))
		}
	}
	return c.SendBatch(ctx, batch).Close()
}

// SetSetting gives a setting a new value of its type. Rules use it from their next step on.
func (s *Store) SetSetting(ctx context.Context, editor world.Session, name string, raw any) error {
	by := author{editor, "settingSet"}
	return s.administer(ctx, by, func(c *control) error {
		setting, known := c.world.Shared.Settings[name]
		if !known {
			return &fault.Error{Code: fault.NotFound, Field: "name", Message: "there is no such setting"}
		}
		next, err := setting.Accept(raw)
		if err != nil {
			return fault.Within("value", err)
		}
		if _, err = c.Exec(ctx, "update shared set value = $2 where kind = 'setting' and name = $1", name, string(next)); err != nil || next == setting.Value {
			return err
		}
		return by.record(ctx, c, settingChange(name, setting.Value, next))
	})
}
