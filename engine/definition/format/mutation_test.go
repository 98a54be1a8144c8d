package format_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/routeslip/routeslip/engine/definition"
)

const mutations = 1000

func accepts(text string) error {
	project, err := definition.Read([]definition.File{{Name: "p.yaml", Content: []byte(text)}}, nil)
	if err == nil {
		_, _, err = project.Deployed(nil, nil)
	}
	return err
}

// values returns the nodes in y that are no keys.
func values(y *yaml.Node) (all []*yaml.Node) {
	for i, part := range y.Content {
		if y.Kind != yaml.MappingNode || i%2 == 1 {
			all = append(append(all, part), values(part)...)
		}
	}
	return all
}

// Each of the docs' documents gets one value of another shape. The reader must
// not panic, and an editor must not mark what the reader takes.
func TestWhatTheReaderTakesFitsTheSchema(t *testing.T) {
	var samples []string
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "format", "*.md"))
	for _, page := range pages {
		content, _ := os.ReadFile(page)
		for _, text := range block.FindAllStringSubmatch(string(content), -1) {
			samples = append(samples, strings.Split(text[1], "\n---\n")...)
		}
	}
	schema, random, taken := compile(t), rand.New(rand.NewPCG(1, 2)), 0
	for range mutations {
		var doc yaml.Node
		require.NoError(t, yaml.Unmarshal([]byte(samples[random.IntN(len(samples))]), &doc))
		all := values(doc.Content[0])
		target, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
		was := *target
		shapes := []yaml.Node{
			{Kind: yaml.ScalarNode, Value: "null"}, {Kind: yaml.ScalarNode, Value: "7"}, {Kind: yaml.ScalarNode, Value: "word"},
			{Kind: yaml.SequenceNode}, {Kind: yaml.MappingNode}, {Kind: yaml.SequenceNode, Content: []*yaml.Node{&was}},
			{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "to"}, &was}},
			{Kind: yaml.ScalarNode, Value: other.Value, Style: yaml.DoubleQuotedStyle},
		}
		shape := random.IntN(len(shapes))
		*target = shapes[shape]
		text, err := yaml.Marshal(&doc)
		require.NoError(t, err)
		require.NotPanics(t, func() { err = accepts(string(text)) }, "%s", text)
		// The reader takes an empty value for an absent one, where an editor asks for it to be filled in.
		if err == nil && shape > 0 {
			taken++
			assert.NoError(t, validate(t, schema, string(text)), "%s", text)
		}
	}
	require.Greater(t, taken, mutations/20)
}
