package definition_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
)

// holdsUp checks that each fault has a place, and that what is accepted can be stored.
func holdsUp(t *testing.T, name, text string) {
	project, err := readAs(name, text)
	if faults, _ := errors.AsType[definition.Faults](err); err != nil {
		for _, f := range faults {
			require.True(t, f.File == name && f.Line > 0 && f.Column > 0, "%v", f)
		}
		return
	}
	for _, p := range project.Processes {
		stored, err := definition.Load("stored", p.Source)
		require.NoError(t, err)
		require.Equal(t, p.Source, stored.Source)
	}
	for name, c := range project.Shared.Calendars {
		_, err := definition.LoadCalendar(name, c.Source)
		require.NoError(t, err)
	}
	if catalog, _, err := project.Deployed(nil, nil); err == nil {
		_, err := definition.LoadBus(project.Shared.Sources, catalog)
		require.NoError(t, err)
	}
}

func addDocuments(add func(string)) {
	paths, _ := filepath.Glob("../scenario/testdata/*.yaml")
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		for doc := range strings.SplitSeq(string(content), "\n---\n") {
			add(doc)
		}
	}
	add(typed)
	add(`{ process: P, folio: "${data.a.b}", data: { a: { type: Object, fields: { b: Int } } }, indexes: [[a]], activities: { A: { destinations: [{ to: a, when: "true" }],
		data: { r: String }, events: [{ client: C, platforms: { W: u }, priority: 1, actions: [{ name: x, require: r }] }, { set: { a: { b: "${1}" } } }], lines: [{ outcome: x, to: A }] } } }`)
	add("schedule: S\ncron: '@daily'\nuntil: 2099-01-01\n---\npolicy: P\nevent: S\ndo:\n  - raise: { event: E }\n---\nevent: E\nmail:\n  to: a@example.com\nwebhook:\n  secret: s")
	add("smartobject: O\ntable: t\nassociations:\n  a:\n    object: O\n    on: { a: b }\naccess:\n  view:\n    - to: a\n      where: { a: { eq: 1 } }")
}

func FuzzRead(f *testing.F) {
	addDocuments(func(doc string) { f.Add(doc) })
	f.Fuzz(func(t *testing.T, text string) { holdsUp(t, "p.yaml", text) })
}

func FuzzReadJSON(f *testing.F) {
	f.Add(`[{"$schema": "s", "process": "P", /* c */ "label": "\ud83d\ude00", "data": {"a": {"type": "JSON", "default": [1.5e3, true, null,]}}, "activities": {"A": {}}}]` + "\n---\n{\"settings\": {}} // c")
	f.Fuzz(func(t *testing.T, text string) { holdsUp(t, "p.json", text) })
}
