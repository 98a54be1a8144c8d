package rule_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzTemplate holds that no template panics, and that any text can be escaped to stand for itself.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		`é ${data.name} $${kept} ${{"a": "}"}["a"]}`, `${round(data.amount / 3, 2) + sum(data.lines.map(l, l.price)) * -1.5e3}`,
		`${data.due + duration("24h") > now() ? data.extra.tags[0] : data.address.city}`, `${data.region in ["NORTH"] && data.none == null}`,
	} {
		f.Add(seed)
	}
	env, scope := fixture(f)
	f.Fuzz(func(t *testing.T, source string) {
		if template, faults := env.Template(source); faults == nil {
			_, _ = template.Text(scope)
			_, _ = template.URL(scope)
		}
		escaped, faults := env.Template(strings.ReplaceAll(source, "${", "$${"))
		require.Empty(t, faults)
		text, constant := escaped.Constant()
		require.True(t, constant)
		require.Equal(t, source, text)
	})
}
