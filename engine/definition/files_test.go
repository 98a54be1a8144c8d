package definition_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/value"
)

func readAs(name, text string) (*definition.Project, error) {
	return definition.Read([]definition.File{{Name: name, Content: []byte(text), Origin: definition.Origin{Path: name}}}, nil)
}

func TestSlipsAreNamedWithTheirPlace(t *testing.T) {
	const head = "process: P\nactivities: { A: }\n"
	for text, want := range map[string]string{
		"data:\n  a: Int\n\n\n\tb: Int":                            "7:1: a tab cannot indent",
		"data:\n  a: Int\n  b: Int\n c: Int":                       "6:2: invalid YAML: did not find expected key; check the indentation",
		"data:\n\u00a0\u00a0a: Int":                                "4:1: U+00A0 looks like a space",
		"folio:\u00a0x\nretain: 1d":                                "3:7: U+00A0 looks like a space",
		"---\nprocess:\u00a0Q\nfolio: a":                           "4:9: U+00A0 looks like a space",
		"folio:x\nretain: 1d":                                      "3:6: put a space after the colon",
		"data: { a: { type:Int } }":                                `3:14: unknown datafield key "type:Int"; put a space after the colon`,
		"folio: Note: late":                                        `3:12: invalid YAML: mapping values are not allowed in this context; a value with ": " in it needs quotes`,
		"folio: Order #${instance.id}":                             `3:8: YAML takes # for a comment, so this text would end at "Order"`,
		"description: Room #4":                                     "3:14: YAML takes # for a comment",
		"data: { a: { type: Int, max: 1,000 } }":                   `3:32: inside { }, a comma ends a value, so "000" would be a key`,
		"data: { a: { type: Int, required } }":                     `3:25: inside { }, a comma ends a value`,
		"---\nsettings: { a: { text: Hi, all } }":                  `4:28: inside { }, a comma ends a value`,
		`folio: "C:\data"`:                                         `so use '…'`,
		"folio: \"open\nretain: 1d":                                "3:8: this quote is not closed",
		"start: [A\nretain: 1d":                                    "for the bracket at 3:8",
		"folio: @home":                                             "3:8: invalid YAML: found character that cannot start any token; put a value that begins with @",
		"folio: *bold":                                             "3:8: invalid YAML: unknown anchor 'bold' referenced; an anchor must come earlier",
		"folio: [draft]":                                           "3:8: expected text here: if it begins with [ or {",
		"folio: a\x1bb":                                            "3:9: YAML cannot hold the control character U+001B",
		"folio: a\x00":                                             "3:9: this is not UTF-8",
		"<<<<<<< HEAD\nfolio: a\n=======\nfolio: b":                "3:1: this is left from a merge conflict",
		"data: { a: { type: Enum, values: [NULL] } }":              "3:35: expected text, but NULL stands for no value",
		"data: { a: &a { type: Int }, b: { <<: *a, <<: *a } }":     `3:43: the key "<<" is already on line 3`,
		"# a\u2028# b\nchecks: [{ rule: ! true }]":                 "YAML takes ! for a tag",
		"checks: [{ rule: &r ! true }]":                            "3:18: YAML takes ! for a tag",
		"---\ndirectory:\n  users:\n    Jan:\n    jan:":            `7:5: "jan" is the same user as "Jan" on line 6`,
		"---\ndirectory:\n  users:\n    zo\u00eb:\n    zoe\u0308:": `7:5: the key "zoë" is already on line 6`,
		"access: { start: [\u200bada] }":                           "a name must not contain invisible characters",
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			_, err := read(strings.ReplaceAll(head+text, "\n", lineEnd))
			assert.ErrorContains(t, err, want, text)
		}
	}
}

func TestWhatOnlyLooksLikeASlipIsRead(t *testing.T) {
	project, err := read(`%YAML 1.2
---
process: P # 1 comment
folio: "Order #${instance.id}" #2
description: C# and a#1
activities: { A }
---
directory: { users: { ada, 010: { name: "Doe, Jane", manager: 007 }, finn } }
---
settings: { on: True, half: .5, code: 010, phone: +3120, big: !!float 1e3, word: !!str 1, country: NO }`)
	require.NoError(t, err)
	require.Equal(t, "C# and a#1", project.Processes[0].Description)
	users := project.Listings[definition.Origin{}]
	require.Equal(t, []string{"010", "ada", "finn"}, slices.Sorted(maps.Keys(users)))
	require.Equal(t, "007", users["010"].Manager)
	require.Equal(t, map[string]any{
		"on": value.Document("true"), "half": value.Document("0.5"), "code": value.Document(`"010"`), "phone": value.Document(`"+3120"`),
		"big": value.Document("1000"), "word": value.Document(`"1"`), "country": value.Document(`"NO"`),
	}, project.Shared.SettingValues())
}

func TestHowAFileWasSavedMakesNoNewVersion(t *testing.T) {
	const process = "process: P\nactivities:\n  Prüfung:\n    events:\n      - script: |\n          require('./m')\n          'é'\n    lines: [{ to: 승인 }]\n  승인:\n"
	const module = "exports.a = `é\n`\n"
	source := func(save func(string) string) string {
		project, err := definition.Read([]definition.File{
			{Name: "p.yaml", Content: []byte(save(process))},
			{Name: "m.js", Content: []byte(save(module)), Origin: definition.Origin{Path: "m.js"}},
		}, nil)
		require.NoError(t, err)
		return project.Processes[0].Source
	}
	for _, save := range []func(string) string{
		norm.NFD.String,
		func(text string) string { return strings.Replace(text, "승인", norm.NFD.String("승인"), 1) },
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		require.Equal(t, source(strings.Clone), source(save))
	}
}

func TestJSON(t *testing.T) {
	asYAML, err := read(`{ process: P, description: "😀 a/b \u2028 é", data: { a: { type: Decimal, default: 0.10000000000000000001 } }, activities: { A: null } }`)
	require.NoError(t, err)
	const doc = "{\n\t\"$schema\": \"./s.json\", // for editors\n\t\"process\"\n\t: \"P\", \"description\": \"\\ud83d\\ude00 a\\/b \u2028 e\\u0301\",\n" +
		`"data": {"a": {"type": "Decimal", "default": 0.10000000000000000001}}, /* last */ "activities": {"A": null,},}`
	for _, text := range []string{doc, "[" + doc + `, {"settings": {}}]`, doc + "\n---\n" + `{"settings": {}}`} {
		project, err := readAs("p.JSON", text)
		require.NoError(t, err)
		require.Equal(t, asYAML.Processes[0].Source, project.Processes[0].Source)
	}
	for text, want := range map[string]string{
		"{\"settings\": {\n  \"é\": 1\n  \"b\": 2}}": `p.json:3:3: invalid JSON: invalid character '"' after object key:value pair`,
		"{\"settings\": {\"a\": 1,\n \"a\": 2}}":     `p.json:2:2: the key "a" is already on line 1`,
		`{"settings": {"a": "${1 + x}"}}`:            "p.json:1:27: undeclared reference to 'x'",
		`{"settings": {`:                             "p.json:1:14: invalid JSON: unexpected end",
	} {
		_, err := readAs("p.json", text)
		require.ErrorContains(t, err, want)
	}
}

func TestStrayFilesAreNoPartOfAProject(t *testing.T) {
	folder := fstest.MapFS{"p.yaml": {Data: []byte(typed)}, "any-name.json": {Data: format.Schema()}}
	for name := range strings.FieldsSeq("p.yaml~ .p.yaml.swp #p.yaml# ~$p.yaml p.yaml.orig __MACOSX/._p.yaml .vscode/settings.json package.json lib/jsconfig.json") {
		folder[name] = &fstest.MapFile{Data: []byte("not: [a definition")}
	}
	files, err := definition.Collect("p", folder, ".")
	require.NoError(t, err)
	project, err := definition.Read(files, nil)
	require.NoError(t, err)
	require.Len(t, project.Processes, 1)
}

func TestLimits(t *testing.T) {
	multiplied := func(first, pattern string) string {
		for i := 1; i < 12; i++ {
			first += fmt.Sprintf("\na%d: &a%[1]d "+pattern, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
		}
		return first
	}
	for _, c := range []struct{ name, text, want string }{
		{"p.yaml", multiplied("a0: &a0 [x, x]", "[%[2]s]"), "too large: aliases may add"},
		{"p.yaml", multiplied("a0: &a0 { x: x }", "{ <<: [%[2]s] }"), "too large: aliases may add"},
		{"p.yaml", "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 9) + "]", "too large: aliases may add"},
		{"p.yaml", strings.Repeat(" ", definition.MaxFileBytes+1), "a file may hold 8 MB"},
		{"p.yaml", "a: &a [*a]", "1:8: too deep"},
		{"p.yaml", strings.Repeat("[", 200), "1:101: too deep"},
		{"p.yaml", strings.Repeat("- ", 200), "too deep"},
		{"p.json", strings.Repeat("[", 200) + strings.Repeat("]", 200), "too deep"},
		{"p.json", strings.Repeat("[", 20_000), "too deep"},
		{"p.js", strings.Repeat("(", 20_000), "nesting"},
		{"p.js", "a" + strings.Repeat("+a", 20_000), "1:1: too deep"},
		{"p.js", strings.Repeat(" ", 3<<20), "1:1: too large"},
		{"p.yaml", "[" + strings.Repeat("a,", 500_000), "500000 keys and list items"},
		{"p.yaml", strings.Repeat("a:\n", 500_001), "500001:2: too large"},
		{"p.yaml", strings.Repeat("--- a\n", 600), "501:5: 100 more faults"},
	} {
		_, err := readAs(c.name, c.text)
		require.ErrorContains(t, err, c.want)
	}
	_, err := definition.Read([]definition.File{
		{Name: "a.yaml", Content: []byte(multiplied("a0: &a0 [x, x]", "[%[2]s]"))}, {Name: "sound.yaml", Content: []byte("settings: {}")},
	}, nil)
	require.NotContains(t, err.Error(), "sound.yaml")
	_, err = definition.Collect("p", fstest.MapFS{"p.yaml": {Data: make([]byte, definition.MaxFileBytes+1)}}, ".")
	require.EqualError(t, err, "p.yaml is larger than 8 MB")
}
