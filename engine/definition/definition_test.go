package definition_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
)

func read(text string) (*definition.Project, error) {
	return definition.Read([]definition.File{{Name: "p.yaml", Content: []byte(text)}}, nil)
}

func TestAllFaultsComeAtOnceWithTheirPlace(t *testing.T) {
	_, err := read(`process: Trip
folio: ${data.cost} for ${data.nmae}
data:
  name: Strng
  cost: { type: Decimal, requird: true, min: 5, default: 1 }
  pay: { type: Int, visibleTo: [group:hr] }
  id: Int
activities:
  Check:
    events:
      - client: Review
        instructions: Pay is ${data.pay}
        actions: [ok, { name: no, require: [cost] }]
      - set: { pay: "${data.cost * 2}" }
    lines:
      - { outcome: okay, to: Chek }
      - { when: data.cost + 1, to: end }
`)
	require.EqualError(t, err, `p.yaml:2:31: undefined field 'nmae'
p.yaml:4:9: unknown type "Strng"; did you mean "String"?
p.yaml:5:26: unknown datafield key "requird"; did you mean "required"?
p.yaml:5:58: cost must be at least 5
p.yaml:7:3: a datafield cannot be named "id"
p.yaml:9:3: Check has the client event Review, so it needs destinations
p.yaml:12:23: pay has visibleTo, so instructions cannot show it
p.yaml:13:45: no requires cost, so it must be in edit
p.yaml:14:21: data.cost * 2 can give a fraction, but Int is needed: use int(…)
p.yaml:16:20: the outcome "okay" cannot occur: the outcomes are ok, no
p.yaml:16:30: unknown activity "Chek"; did you mean "Check"?
p.yaml:17:17: data.cost + 1 gives number, but Boolean is needed`)
}

func TestAKeyOfTheProcessesOwnDatafieldsIsRefusedElsewhere(t *testing.T) {
	for _, key := range []string{"indexed", "onDemand"} {
		_, err := read("{ process: P, activities: { A: { data: { a: { type: Int, " + key + ": true } }, destinations: a, events: [{ client: C, actions: a }] } } }")
		require.EqualError(t, err, `p.yaml:1:58: "`+key+`" is no activity datafield key: put the field in the process's own data`)
	}
}

func TestFaults(t *testing.T) {
	const head = "process: P\nactivities: { A: }\n"
	const voting = "{ process: P, activities: { A: { destinations: a, slots: all, events: [{ client: C, actions: [yes, no] }], "
	for text, want := range map[string]string{
		head + "data:\n\ta: Int":            "4:1: a tab cannot indent YAML",
		head + "process: Q":                 `3:1: the key "process" is already on line 1`,
		head + "start: [${data.a}]":         "3:9: inside [ ] or { }, a value with ${…} needs quotes",
		head + "description: caf\xe9":       "3:17: this is not UTF-8",
		head + "description: !important":    "3:14: YAML takes ! for a tag",
		head + "description: ! data.urgent": "3:14: YAML takes ! for a tag",
		head + "data: { a: { type: Int, default: '${data.b}' }, b: { type: Int, default: 1 } }":   "the default of a uses b",
		"{ process: P, activities: { A: { destinations: [{ to: a, when: }] } } }":                 "when has no value",
		head + "access: { view: [group: staff] }":                                                 `3:18: expected text, but ": " makes this a key`,
		head + "access: { view: [role:staff] }":                                                   "a principal is a user's name, group:NAME or title:TITLE",
		head + "access: { start: [\"group:${data.a}\"] }":                                         "only view and manage can follow the data",
		"{ process: P, activities: { A: , B: } }":                                                 "1:34: nothing leads to the activity B",
		head + "escalations: [{ after: 1d, calendar: ofice }]\n---\ncalendar: office":             `3:38: unknown calendar "ofice"; did you mean "office"?`,
		head + "escalations: [{ after: 5 }]":                                                      "no duration",
		head + "folio: ${settings.limt}\n---\nsettings: { limit: 1 }":                             "undefined field 'limt'",
		head + "folio: ${secrets.erp}":                                                            "undeclared reference to 'secrets'",
		head + "data: { a: { type: Int, computed: data.b }, b: { type: Int, computed: data.a } }": "computed from each other: a, b",
		voting + "outcomes: { o: votes.yse > 1 } } } }":                                           "undefined field 'yse'",
		voting + "outcomes: { o: votes.yes > 1 }, lines: [{ outcome: yes, to: end }] } } }":       `the outcome "yes" cannot occur`,
		voting + "} } }": "needs outcomes",
		"{ process: P, activities: { A: { events: [{ script: 'if (' }] } } }":                                                         "of the script",
		"{ process: P, activities: { A: { events: [{ http: { url: 'ftp://x/' } }] } } }":                                              "must begin with http",
		"{ process: P, data: { n: { type: Int, required: true } }, activities: { A: { events: [{ subprocess: { process: P } }] } } }": "P requires n",
		head + "access: { start: }":                             "start has no value",
		head + "data: { a: { type: Int, visibleTo: } }":         "visibleTo has no value",
		head + "data: { a: { type: Int, required: yes } }":      `"yes" must be true or false`,
		head + "data: { a: { type: Enum, values: [1st] } }":     `"1st" cannot be an Enum value`,
		head + "data: { a: { type: JSON, indexed: true } }":     "a cannot be indexed, since it is JSON",
		head + "data: { a: { type: String, pattern: '(' } }":    "missing closing )",
		head + "data: { a: { type: Decimal, default: '1,5' } }": "a must be a number",
		head + "data: { _a: Int }":                              `"_a" cannot name a datafield`,
		head + "indexes: [a, b]":                                "an index is a list",
		head + "---\n" + head:                                   "4:10: the process P is already defined at p.yaml:1:10",
		"prozess: P":                                            `unknown kind of document "prozess"; did you mean "process"?`,
		"directory: { users: { a: { email: x } } }":             "not an e-mail address",
		"directory: { users: { a: { name: X } } }\n---\ndirectory: { users: { A: { name: Y } } }":                                     `the name of a is "X" elsewhere`,
		"{ process: P, activities: { A: { lines: [{ when: , to: end }] } } }":                                                         "when has no value",
		"{ process: P, activities: { A: { destinations: a, events: [{ client: B, actions: [x, y] }, { client: C, actions: z }] } } }": "only the last client event",
	} {
		_, err := read(text)
		require.ErrorContains(t, err, want)
	}
}

const typed = `process: P
description: "Café \U0001F600\n\"x\" $${kept}"
data:
  a: &number { type: Decimal, default: 0.10000000000000000000001 }
  b: { <<: *number, type: Int, default: 010 }
  c: { type: String, default: 010 }
  d: { type: Enum, values: [YES, NO], default: NO }
  e: { type: Long, default: "9007199254740993" }
  f: { type: JSON, default: { n: 1.50, quoted: "1", on: true, none: ~, code: 010 } }
  g: { type: Date, default: 2027-01-31 }
activities:
  A: # a comment
`

func TestValuesKeepWhatWasTypedThroughStorage(t *testing.T) {
	project, err := read(typed)
	require.NoError(t, err)
	stored, err := definition.Load("stored", project.Processes[0].Source)
	require.NoError(t, err)
	require.Equal(t, project.Processes[0].Source, stored.Source)
	for _, p := range []*definition.Process{project.Processes[0], stored} {
		var defaults []string
		for _, f := range p.Fields {
			defaults = append(defaults, value.Text(f.Default))
		}
		require.Equal(t, []string{
			"0.10000000000000000000001", "10", "010", "NO", "9007199254740993",
			`{"code":"010","n":1.50,"none":null,"on":true,"quoted":"1"}`, "2027-01-31",
		}, defaults)
		require.Equal(t, "Café 😀\n\"x\" $${kept}", p.Description)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(typed)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	clean, err := read(typed)
	require.NoError(t, err)
	files, err := definition.Collect("p", fstest.MapFS{
		"crlf.yml": {Data: []byte(strings.ReplaceAll(typed, "\n", "\r\n"))}, "in/bom.YAML": {Data: []byte("\ufeff" + typed + "\n---\n")},
		"wide.yaml": {Data: wide}, "notes.txt": {}, ".git/x.yaml": {}, ".#lock.yaml": {}, "node_modules/x.json": {},
	}, ".")
	require.NoError(t, err)
	require.Len(t, files, 3)
	for _, file := range files {
		project, err := definition.Read([]definition.File{file}, nil)
		require.NoError(t, err)
		require.Equal(t, clean.Processes[0].Source, project.Processes[0].Source, file.Name)
	}
}

func TestWhoSetsAFieldDecidesWhetherItIsInput(t *testing.T) {
	project, err := read(`
process: P
data: { free: Int, set: Int, edited: Int, needed: { type: Int, required: true }, asked: { type: Int, input: true }, barred: { type: Int, input: false } }
activities:
  A:
    destinations: [a]
    events: [{ set: { set: 1, asked: 2 } }, { client: C, edit: [edited, needed], actions: [x] }]`)
	require.NoError(t, err)
	input := map[string]bool{}
	for _, f := range project.Processes[0].Fields {
		input[f.Name] = f.Input
	}
	require.Equal(t, map[string]bool{"free": true, "set": false, "edited": false, "needed": true, "asked": true, "barred": false}, input)
}
