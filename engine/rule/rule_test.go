package rule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

func field(name string, kind value.Kind, fields ...*value.Field) *value.Field {
	return &value.Field{Name: name, Type: value.Type{Kind: kind, Fields: fields}}
}

func fixture(t testing.TB) (*rule.Env, rule.Scope) {
	t.Helper()
	region, lines := field("region", value.Enum), field("lines", value.Object, field("price", value.Decimal), field("note", value.String))
	region.Values, lines.List = []string{"NORTH", "SOUTH"}, true
	friends := field("friends", value.User)
	friends.List = true
	data := field("data", value.Object, region, lines, friends,
		field("amount", value.Decimal), field("count", value.Int), field("big", value.Long), field("ratio", value.Float),
		field("none", value.Decimal), field("unset", value.Boolean), field("name", value.String), field("who", value.User),
		field("due", value.Date), field("extra", value.JSON), field("address", value.Object, field("city", value.String)))
	var raw any
	require.NoError(t, value.Unmarshal([]byte(`{"amount": "0.1", "count": 3, "big": "9007199254740993", "ratio": 0.5,
		"region": "NORTH", "name": "a/b c&d", "who": "Alice", "due": "2027-03-01", "extra": {"n": 1.10, "tags": ["x"], "many": [`+strings.Repeat("1, ", 1000)+`1]}, "friends": ["bob"],
		"lines": [{"price": "1.10"}, {"price": "2.205"}]}`), &raw))
	values, err := data.Read(raw)
	require.NoError(t, err)
	return rule.NewEnv(data), func(name string) any {
		if name == rule.Now {
			return time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
		}
		return values
	}
}

func TestResults(t *testing.T) {
	env, scope := fixture(t)
	for source, want := range map[string]string{
		`data.amount + 0.2 == 0.3`:                      "true",
		`data.amount * 2 < 1`:                           "true",
		`1 > data.amount && 2 * data.amount == 0.2`:     "true",
		`"é" != "" ? 0.12345678901234567890123 + 1 : 0`: "1.12345678901234567890123",
		`1 - -0.25`:                      "1.25",
		`-data.amount`:                   "-0.1",
		`data.big + 1`:                   "9007199254740994",
		`data.big == 9007199254740992.0`: "false",
		`7 / 2`:                          "3",
		`7.0 / 2`:                        "3.5",
		`1.0 / 3`:                        "0.3333333333333333333333333333333333",
		`round(2.345, 2)`:                "2.35",
		`int(2.9)`:                       "2",
		`string(data.amount) + "!"`:      "0.1!",
		`data.ratio > 0.25 && data.ratio * 2 == 1`:     "true",
		`data.count in [1.5, 3.0]`:                     "true",
		`[1, 2] == [1.0, 2]`:                           "true",
		`sum(data.lines.map(l, l.price))`:              "3.305",
		`data.lines.exists(l, l.price > 2)`:            "true",
		`data.lines.all(l, l.note == null)`:            "true",
		`data.lines.filter(l, l.price > 2).size()`:     "1",
		`data.none == null && data.none != 1`:          "true",
		`data.none != null && data.none > 1`:           "false",
		`has(data.none) || has(data.address)`:          "false",
		`data.count > 1 ? data.none : 1`:               "",
		`data.who == "ALICE" && data.who in ["aLice"]`: "true",
		`data.due`:                           "2027-03-01",
		`data.due > now() + duration("24h")`: "true",
		`data.extra.n + 1`:                   "2.10",
		`"x" in data.extra.tags`:             "true",
		`string(data.due) + "!"`:             "2027-03-01!",
		`true ? data.due : data.due`:         "2027-03-01",
		`data.friends.exists(f, f == "BOB")`: "true",
		`data.name.upperAscii()`:             "A/B C&D",
	} {
		x, faults := env.Compile(source)
		require.Empty(t, faults, source)
		got, err := x.Eval(scope)
		require.NoError(t, err, source)
		require.Equal(t, want, value.Text(got), source)
	}
}

func TestAFailingConditionIsNeverFalse(t *testing.T) {
	env, scope := fixture(t)
	for source, want := range map[string]string{
		`data.none > 1`:                                "data.none is empty",
		`data.none > 1 && false`:                       "data.none is empty",
		`data.none > 1 || true`:                        "data.none is empty",
		`data.none in [1]`:                             "data.none is empty",
		`data.unset`:                                   "data.unset is empty",
		`!data.unset`:                                  "data.unset is empty",
		`data.address.city == "Oslo"`:                  "data.address is empty",
		`data.lines.exists(l, l.note.size() > 1)`:      "l.note is empty",
		`{"a": true}[data.name]`:                       "no such key",
		`data.extra.many.all(x, x in data.extra.many)`: "more than 1000000 items",
		`data.amount / 0 > 1`:                          "division by zero",
		`data.big * data.big > 1`:                      "overflow",
		`data.extra.tags`:                              "neither true nor false",
		`timestamp(data.name) > now()`:                 "timestamp",
		`data.lines[data.count].price > data.count`:    "out of",
	} {
		x, faults := env.Compile(source)
		require.Empty(t, faults, source)
		_, err := x.Holds(scope)
		require.ErrorContains(t, err, want, source)
		require.NotContains(t, err.Error(), "a/b", "an error must not show data")
	}
}

func TestFaults(t *testing.T) {
	env, _ := fixture(t)
	for source, want := range map[string]string{
		`data.amont > 1`:          "undefined field 'amont'",
		`data.amount > "x"`:       "> cannot be applied to number, string",
		`data.region == "NROTH"`:  `"NROTH" is not one of NORTH, SOUTH`,
		`data.region in ["WEST"]`: `"WEST" is not one of`,
		`nobody.id`:               "undeclared reference to 'nobody'",
		`data.amount >`:           "Syntax error",
		`data.name.matches("(")`:  "invalid matches argument",
	} {
		_, faults := env.Compile(source)
		require.NotEmpty(t, faults, source)
		require.Contains(t, faults[0].Message, want, source)
	}
}

func TestFits(t *testing.T) {
	env, _ := fixture(t)
	fits := func(source string, kind value.Kind) error {
		x, faults := env.Compile(source)
		require.Empty(t, faults, source)
		return x.Fits(value.Type{Kind: kind})
	}
	require.NoError(t, fits(`data.count + 1`, value.Int))
	require.NoError(t, fits(`data.count`, value.Decimal))
	require.NoError(t, fits(`int(data.amount)`, value.Int))
	require.NoError(t, fits(`null`, value.Date))
	require.ErrorContains(t, fits(`data.amount * 2`, value.Int), "fraction")
	require.ErrorContains(t, fits(`data.name`, value.Int), "gives string")
}

func TestTemplates(t *testing.T) {
	env, scope := fixture(t)
	template, faults := env.Template(`${data.count} for ${data.none}${ {"a": "}"}.a }, $${kept} ${data.name}`)
	require.Empty(t, faults)
	require.Equal(t, []string{"count", "none", "name"}, template.Reads)
	text, err := template.Text(scope)
	require.NoError(t, err)
	require.Equal(t, "3 for }, ${kept} a/b c&d", text)

	template, _ = env.Template(`https://example.com/${data.name}`)
	text, err = template.URL(scope)
	require.NoError(t, err)
	require.Equal(t, "https://example.com/a%2Fb%20c%26d", text)

	template, _ = env.Template(`${"javascript:alert(1)"}`)
	_, err = template.URL(scope)
	require.ErrorContains(t, err, "not an http or https address")

	_, faults = env.Template(`ab ${data.x} ${`)
	require.Len(t, faults, 2)
	require.Equal(t, 9, faults[0].Offset)
}
