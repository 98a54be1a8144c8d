package dial

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Settings are PostgreSQL's settings by name, each with an SQL expression for its value.
type Settings map[string]string

// With returns the settings of both, and of more where they differ.
func (s Settings) With(more Settings) Settings {
	both := maps.Clone(s)
	maps.Copy(both, more)
	return both
}

// Local returns a statement that makes the settings hold until its transaction ends.
func (s Settings) Local() string { return s.statement(true) }

func (s Settings) statement(local bool) string {
	var calls []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		calls = append(calls, fmt.Sprintf("pg_catalog.set_config('%s', %s, %t)", name, s[name], local))
	}
	return "select " + strings.Join(calls, ", ")
}
