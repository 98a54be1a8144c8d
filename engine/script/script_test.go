package script_test

import (
	"errors"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/routeslip/routeslip/engine/script"
	"github.com/routeslip/routeslip/engine/value"
)

var (
	now     = time.Date(2027, 1, 31, 9, 30, 0, 123456000, time.UTC)
	modules = map[string]string{
		"lib/tax.js":  "const { rate } = require('./rate');\nexports.on = n => n * rate;\nexports.fail = () => { throw new Error('no rate') }",
		"lib/rate.js": "require('../lib/tax.js'); module.exports = { rate: 2 }",
		"broken.js":   "\nlet = = 1",
		"spin.js":     "for (;;) {}",
	}
)

func input() script.Input {
	return script.Input{
		Data: map[string]any{
			"long": int64(9007199254740993), "price": apd.New(1050, -2), "day": value.DayOf(now), "at": now,
			"doc": value.Document(`{"__proto__":1,"a":[0.1,null]}`), "lines": []any{map[string]any{"n": int64(1)}},
		},
		Edit:  []string{"out", "price", "doc"},
		Names: []string{"secrets", "unused"},
		Scope: func(name string) any {
			if name == "unused" {
				panic("fetched")
			}
			return map[string]string{"erp": "key"}
		},
		Now: now, Limit: time.Minute,
	}
}

func run(t *testing.T, source string, in script.Input) (map[string]any, error) {
	t.Helper()
	s, err := script.Compile(source, modules)
	require.NoError(t, err, source)
	return s.Run(in)
}

func TestValues(t *testing.T) {
	for expression, want := range map[string]any{
		"data.price * 2":  int64(21),
		"data.price / 2":  5.25,
		"data.long":       apd.New(9007199254740993, 0),
		"data.at":         now,
		"new Date()":      now.Truncate(time.Millisecond),
		"data.day":        "2027-01-31",
		"secrets.erp":     "key",
		"sum([0.1, 0.2])": 0.3,

		"`${data.long} ${String(data.long)} ${JSON.stringify(data.long)}`":   `9007199254740993 9007199254740993 "9007199254740993"`,
		"decimal('0.1').add(0.2).mul(10).sub(1).div(3).round(2).toString()":  "0.67",
		"[data.absent === null, data.out === null, data.long.cmp(1)]":        []any{true, true, int64(1)},
		"[now() - Date.now(), data.hasOwnProperty('at'), undefined]":         []any{int64(0), true, nil},
		"({ n: data.lines.map(l => l.n), keys: Object.keys(data.doc) + ''})": map[string]any{"n": []any{int64(1)}, "keys": "__proto__,a"},
		"require('lib/tax').on(require('./lib/rate.js').rate)":               int64(4),
		"require('lib/' + 'tax').on(1)":                                      int64(2),
		"eval('1\\n//# sourceMappingURL=missing.map')":                       int64(1),
	} {
		writes, err := run(t, "data.out = "+expression+"; return\n//# sourceMappingURL=missing.map", input())
		require.NoError(t, err, expression)
		require.Equal(t, map[string]any{"out": want}, writes, expression)
	}
}

func TestOnlyRealChangesAreWritten(t *testing.T) {
	writes, err := run(t, "JSON.stringify(data); data.price = decimal('10.500'); data.out = undefined", input())
	require.NoError(t, err)
	require.Empty(t, writes)

	writes, err = run(t, "delete data.price; data.doc.a.pop()", input())
	require.NoError(t, err)
	require.Equal(t, map[string]any{"price": nil, "doc": map[string]any{"__proto__": int64(1), "a": []any{0.1}}}, writes)
}

func TestFailures(t *testing.T) {
	for source, want := range map[string]string{
		"\ndata.day = 1":                              "line 2: TypeError: data.day cannot be changed",
		"data.lines[0].n++":                           "data.lines cannot be changed",
		"data.at.setFullYear(2000)":                   "data.at cannot be changed",
		"data.out = [NaN]":                            "data.out cannot hold NaN",
		"data.out = () => 1":                          "data.out cannot hold a function",
		"data.out = new Map()":                        "data.out cannot hold a value of type Map",
		"data.out = new Date('x')":                    "invalid Date",
		"data.out = {}; data.out.a = data.out":        "contains itself",
		"data.out = { get a() { throw 'getter' } }":   "line 1: getter",
		"undeclared = 1":                              "line 1: ReferenceError",
		"require('lib/tax').fail()":                   "lib/tax.js line 3: Error: no rate",
		"require('bro' + 'ken')":                      "broken.js line 2",
		"require('f' + 's')":                          `no module "fs"`,
		"decimal(1).div(0)":                           "division by zero",
		"sum([1, null])":                              "must be a number",
		"(function f() { f() })()":                    "nested more than",
		"(async () => { throw new Error('late') })()": "Error: late",
	} {
		in := input()
		_, err := run(t, source, in)
		require.ErrorContains(t, err, want, source)
		require.Equal(t, input().Data, in.Data)
	}
}

func TestTheLimitCannotBeCaught(t *testing.T) {
	for _, source := range []string{
		"for (;;) try { for (;;) {} } catch {}",
		"try { require('spin') } catch {} finally { return }",
		"data.out = { get a() { for (;;) {} } }",
		"throw { toString() { for (;;) {} } }",
		"data.out = Array(4e9)",
	} {
		in := input()
		in.Limit = 20 * time.Millisecond
		_, err := run(t, source, in)
		require.ErrorIs(t, err, script.ErrTooLong, source)
	}
}

func TestRunsShareNothing(t *testing.T) {
	s, err := script.Compile("const tax = require('lib/tax'); if (tax.seen || Object.seen) throw 'shared'; tax.seen = Object.seen = true", modules)
	require.NoError(t, err)
	var group errgroup.Group
	for range 16 {
		group.Go(func() error {
			_, err := s.Run(input())
			return err
		})
	}
	require.NoError(t, group.Wait())
}

func TestSyntaxErrorsHaveTheirPlace(t *testing.T) {
	for source, want := range map[string]script.SyntaxError{
		"f('é', ;":            {Line: 1, Column: 8},
		"1;\n  with (a) {}":   {Line: 2, Column: 3},
		"if (a) {":            {Line: 1, Column: 9},
		"}); (function () {":  {Line: 1, Column: 1},
		"\n require('./no')":  {Line: 2, Column: 2},
		"require('./broken')": {Module: "broken.js", Line: 2, Column: 7},
	} {
		_, err := script.Compile(source, modules)
		got, ok := errors.AsType[*script.SyntaxError](err)
		require.True(t, ok, source)
		require.NotEmpty(t, got.Message)
		want.Message = got.Message
		require.Equal(t, want, *got, source)
	}
	require.NoError(t, script.CheckModule("lib/tax.js", modules["lib/tax.js"]))
	require.ErrorContains(t, script.CheckModule("broken.js", modules["broken.js"]), "broken.js line 2")
}

func TestModulesAreThoseReached(t *testing.T) {
	for source, want := range map[string]int{
		"// require('spin')": 0, "var f = () => require(`lib/tax`)": 2, "const load = require": len(modules),
	} {
		s, err := script.Compile(source, modules)
		require.NoError(t, err)
		require.Len(t, s.Modules(), want, source)
		_, err = script.Compile(source, s.Modules())
		require.NoError(t, err)
	}
}
