package script

import (
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// requirement is a call of require with a literal path, at an offset in the compiled text.
type requirement struct {
	path   string
	offset int
}

func (u *unit) findRequires(body ast.Node) {
	walk(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpression:
			if path, ok := literalRequire(node); ok {
				u.requires = append(u.requires, requirement{path, int(node.Idx0()) - 1})
				return false
			}
		case *ast.Identifier:
			u.computed = u.computed || node.Name == "require"
		case *ast.PropertyShort:
			u.computed = u.computed || node.Name.Name == "require"
		}
		return true
	})
}

func literalRequire(call *ast.CallExpression) (string, bool) {
	if callee, ok := call.Callee.(*ast.Identifier); !ok || callee.Name != "require" || len(call.ArgumentList) != 1 {
		return "", false
	}
	switch argument := call.ArgumentList[0].(type) {
	case *ast.StringLiteral:
		return argument.Value.String(), true
	case *ast.TemplateLiteral:
		if argument.Tag == nil && len(argument.Elements) == 1 {
			return argument.Elements[0].Parsed.String(), true
		}
	}
	return "", false
}

// walk visits each node once, and the nodes within it if visit returns true.
// It goes by reflection, because goja has no walker. It reports whether it stayed within maxDepth.
func walk(root ast.Node, visit func(ast.Node) bool) (whole bool) {
	whole, depth := true, 0
	seen := map[ast.Node]bool{} // a function lists its declarations a second time
	var enter func(v reflect.Value)
	enter = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Interface:
			enter(v.Elem())
		case reflect.Pointer:
			if v.IsNil() || !v.CanInterface() {
				return
			}
			if node, ok := v.Interface().(ast.Node); ok {
				if whole = whole && depth <= maxDepth; !whole || seen[node] || !visit(node) {
					return
				}
				seen[node], depth = true, depth+1
				defer func() { depth-- }()
			}
			enter(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				enter(v.Index(i))
			}
		case reflect.Struct:
			for i := range v.NumField() {
				enter(v.Field(i))
			}
		}
	}
	enter(reflect.ValueOf(root))
	return whole
}

// requireFrom makes the require function of a module, or of the script for "".
func (r *run) requireFrom(from string) goja.Value {
	return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		wanted := call.Argument(0).String()
		name, found := resolve(from, wanted, r.script.sources)
		if !found {
			r.throw(noModule(wanted))
		}
		if r.loaded[name] == nil {
			r.load(name)
		}
		return r.loaded[name].Get("exports")
	})
}

// load runs a module. It counts as loaded meanwhile, so that modules which
// require each other get the exports so far, as in Node.
func (r *run) load(name string) {
	u := r.script.modules[name]
	if u == nil {
		r.throw(CheckModule(name, r.script.sources[name]).Error())
	}
	module, exports := r.vm.NewObject(), r.vm.NewObject()
	define(module, "exports", exports)
	r.loaded[name] = module
	if err := r.call(u, exports, exports, r.requireFrom(name), module); err != nil {
		delete(r.loaded, name)
		panic(err) // goja throws it on, and an interrupt stays uncatchable
	}
}
