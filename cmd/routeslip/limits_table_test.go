package main

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

var (
	limitRow      = regexp.MustCompile(`(?m)^\| [^*].* \| (.*?)(?: <!-- (.*) -->)? \|$`)
	limitNumber   = regexp.MustCompile(`(\d+(?:,\d{3})*) ?(KB|MB|second|s\b|minute|year)?`)
	exportedLimit = regexp.MustCompile(`\.Max[A-Z]`)
	limitUnits    = map[string]int64{
		"": 1, "KB": 1 << 10, "MB": 1 << 20, "s": int64(time.Second), "second": int64(time.Second), "minute": int64(time.Minute), "year": 31_557_600 * int64(time.Second),
	}
)

func numbersIn(text string) (numbers []int64) {
	for _, match := range limitNumber.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
		numbers = append(numbers, n*limitUnits[match[2]])
	}
	return numbers
}

// constants are those of the product's packages, as FOLDER.NAME.
type constants map[string]ast.Expr

func readConstants(t *testing.T) constants {
	all, root := constants{}, os.DirFS(graphtest.Root(""))
	for _, layer := range []string{"engine", "store", "smartobjects", "graph"} {
		require.NoError(t, fs.WalkDir(root, layer, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(path.Dir(name), "test") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), graphtest.Root(name), nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			for _, declaration := range file.Decls {
				if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
					for _, spec := range group.Specs {
						for i, value := range spec.(*ast.ValueSpec).Values {
							all[path.Dir(name)+"."+spec.(*ast.ValueSpec).Names[i].Name] = value
						}
					}
				}
			}
			return nil
		}))
	}
	return all
}

func (all constants) value(folder string, e ast.Expr) constant.Value {
	switch e := e.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.Ident:
		return all.value(folder, all[folder+"."+e.Name])
	case *ast.SelectorExpr:
		return constant.MakeInt64(int64(map[string]time.Duration{"Second": time.Second, "Minute": time.Minute, "Hour": time.Hour}[e.Sel.Name]))
	case *ast.BinaryExpr:
		x, y := all.value(folder, e.X), all.value(folder, e.Y)
		if e.Op == token.SHL {
			by, _ := constant.Uint64Val(y)
			return constant.Shift(x, e.Op, uint(by))
		}
		return constant.BinaryOp(x, e.Op, y)
	}
	return constant.MakeUnknown()
}

func TestTheTableOfLimitsHasTheCodesNumbers(t *testing.T) {
	page, err := os.ReadFile(graphtest.Root("docs/limits.md"))
	require.NoError(t, err)
	table, _, _ := strings.Cut(string(page), "\n## ")
	all, help, named := readConstants(t), strings.Join(strings.Fields(run(t, "serve", "--help")), " "), map[string]bool{}
	inCode := func(name string) int64 {
		if named[name] = true; strings.HasPrefix(name, "--") {
			given := regexp.MustCompile(name + `=.*?\(default: (\w+)\)`).FindStringSubmatch(help)
			require.NotNil(t, given, name)
			return numbersIn(given[1] + map[bool]string{true: "MB"}[strings.HasSuffix(name, "-mb")])[0]
		}
		require.Contains(t, all, name)
		folder, _, _ := strings.Cut(name, ".")
		n, _ := constant.Int64Val(constant.ToInt(all.value(folder, all[name])))
		return n
	}
	for _, row := range limitRow.FindAllStringSubmatch(table, -1) {
		numbers, sources := numbersIn(row[1]), strings.Fields(row[2])
		require.Len(t, sources, len(numbers), row[0])
		for i, source := range sources {
			for name := range strings.SplitSeq(source, "=") {
				assert.Equal(t, inCode(name), numbers[i], name)
			}
		}
	}
	for name := range all {
		assert.True(t, named[name] || !exportedLimit.MatchString(name), "docs/limits.md has no row for %s", name)
	}
}
