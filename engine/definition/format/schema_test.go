package format_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/routeslip/routeslip/engine/definition/format"
)

const root = "../../.."

func compile(t *testing.T) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(format.Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", doc))
	schema, err := compiler.Compile("schema.json")
	require.NoError(t, err)
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) (faults error) {
	t.Helper()
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		var doc any
		err := decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			return faults
		}
		require.NoError(t, err, text)
		asInEditors(&node)
		require.NoError(t, node.Decode(&doc))
		faults = errors.Join(faults, schema.Validate(doc))
	}
}

// asInEditors makes dates and keys text, as they are in JSON.
func asInEditors(n *yaml.Node) {
	for i, part := range n.Content {
		if part.Tag == "!!timestamp" || n.Kind == yaml.MappingNode && i%2 == 0 && part.Tag != "!!merge" {
			part.Tag = "!!str"
		}
		asInEditors(part)
	}
}

var block = regexp.MustCompile("(?s)```yaml\n(.*?)```")

func TestExamplesAndDocsFitTheSchema(t *testing.T) {
	schema, checked := compile(t), 0
	for _, folder := range []string{"README.md", "docs", "examples", "cmd", "engine/scenario"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			texts := block.FindAllStringSubmatch(string(content), -1)
			if filepath.Ext(path) == ".yaml" {
				texts = [][]string{{"", string(content)}}
			}
			for _, text := range texts {
				checked++
				assert.NoError(t, validate(t, schema, text[1]), path)
			}
			return err
		}))
	}
	require.Greater(t, checked, 30)
}

func TestTheSchemaAndTheReaderAgree(t *testing.T) {
	schema := compile(t)
	activity := func(keys string) string {
		return "{ process: P, data: { n: Int }, activities: { A: { " + keys + " } } }"
	}
	field := func(spec string) string { return "{ process: P, data: { n: " + spec + " }, activities: { A: } }" }
	for text, right := range map[string]bool{
		"{ $schema: s.json, settings: { a: [1, { b: null }] } }\n---\n":                                      true,
		"directory: { users: { 010: { manager: 007, groups: staff, admin: 'true' }, b: } }":                  true,
		field("{ type: Enum, values: [YES, NO], default: NO }"):                                              true,
		field("{ type: Decimal, min: '0.5', max: 10 }"):                                                      true,
		activity("destinations: a, slots: '2', allow: { recall: true }, events: { client: C, actions: ok }"): true,
		activity("destinations: a, slots: 2.0, events: { client: C, actions: ok }"):                          true,
		activity("events: [{ wait: { for: 2h } }, { set: { n: 1 }, onError: { then: continue } }]"):          true,

		"prozess: P": false, "process: P": false, "just text": false,
		"{ process: 1st, activities: { A: } }":                         false,
		"directory: { users: { a: { group: b } } }":                    false,
		"{ scenario: s, steps: [{ open: { as: a, task: [B] } }] }":     false,
		"{ scenario: s, steps: [{ act: { as: a } }] }":                 false,
		"{ scenario: s, steps: [{ advance: 1d, clock: 2027-01-31 }] }": false,
		"{ policy: P, event: INSTANCE_STARTED, do: [{ wait: 1h }] }":   false,
		field("Strng"):                                                            false,
		field("{ required: true }"):                                               false,
		field("{ type: Int, requird: true }"):                                     false,
		field("{ type: Int, required: yes }"):                                     false,
		activity("slots: some"):                                                   false,
		activity("join: any"):                                                     false,
		activity("allow: [sendback]"):                                             false,
		activity("lines: [{ when: true }]"):                                       false,
		activity("data: { a: { type: Int, indexed: true } }"):                     false,
		activity("destinations: a, events: [{ client: C }]"):                      false,
		activity("events: [{ set: { n: 1 }, by: a }]"):                            false,
		activity("events: [{ http: { url: 'http://a/', method: FETCH } }]"):       false,
		activity("escalations: [{ after: 1d, do: [{ client: C, actions: a }] }]"): false,
	} {
		err := accepts(text)
		assert.Equal(t, right, err == nil, "the reader on %s: %v", text, err)
		assert.Equal(t, right, validate(t, schema, text) == nil, "the schema on %s", text)
	}
}

// The reader allows only keys that these types have. This holds it to the
// other direction, and to keys that it looks up but no file could give.
func TestTheReaderUsesEachKey(t *testing.T) {
	var source string
	for _, pattern := range []string{"../*.go", "../../scenario/*.go"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if content, _ := os.ReadFile(path); !strings.HasSuffix(path, "_test.go") {
				source += string(content)
			}
		}
	}
	// group is looked up only to explain "group: staff".
	known, seen := map[string]bool{"group": true}, map[reflect.Type]bool{}
	for todo := []reflect.Type{reflect.TypeFor[format.Document]()}; len(todo) > 0; todo = todo[1:] {
		next := todo[0]
		if seen[next] {
			continue
		}
		if seen[next], todo = true, append(todo, format.Forms(next)...); next.Kind() == reflect.Map || next.Kind() == reflect.Slice {
			todo = append(todo, next.Elem())
		}
		for _, key := range format.Keys(next) {
			known[key.Name], todo = true, append(todo, key.Type)
			assert.NotEmpty(t, key.Help, "%s.%s", next.Name(), key.Name)
			unnamed := key.Name == "async" || key.Name == "waits" // each is the last case of a switch
			assert.True(t, unnamed || strings.Contains(source, `"`+key.Name+`"`), "nothing reads %s.%s", next.Name(), key.Name)
		}
	}
	for _, lookup := range regexp.MustCompile(`\.get\("(\w+)"\)`).FindAllStringSubmatch(source, -1) {
		assert.True(t, known[lookup[1]], "no type has the key %s", lookup[1])
	}
}
