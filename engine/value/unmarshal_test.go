package value_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/value"
)

func TestUnmarshal(t *testing.T) {
	var got map[string]any
	require.NoError(t, value.Unmarshal([]byte(` {"a": [9007199254740993, {"b": 1.10}, null], "twice": {"c": 1}, "twice": "last"} `), &got))
	require.Equal(t, map[string]any{"a": []any{json.Number("9007199254740993"), map[string]any{"b": json.Number("1.10")}, nil}, "twice": "last"}, got)

	for text, want := range map[string]string{
		`{"query": 1}`:                       "query cannot be a JSON number",
		`[]`:                                 "it cannot be a JSON array",
		`{} x`:                               "after top-level value, at byte 4",
		`{"query": "`:                        "unexpected EOF",
		`{"any":` + strings.Repeat("[", 1e6): "exceeded max depth",
	} {
		var into struct {
			Query string
			Any   any
		}
		err := value.Unmarshal([]byte(text), &into)
		require.ErrorContains(t, err, want)
		require.Less(t, len(err.Error()), 100)
	}
}
