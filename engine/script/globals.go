package script

import "github.com/dop251/goja"

func (r *run) defineGlobals() {
	r.dateConstructor = r.vm.Get("Date")
	r.decimalPrototype = r.newDecimalPrototype()
	r.data = newFields(r)

	for _, name := range r.in.Names {
		r.defineLazy(name)
	}
	global := r.vm.GlobalObject()
	_ = global.DefineDataProperty("data", r.vm.NewDynamicObject(r.data), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE)
	define(global, "require", r.requireFrom(""))
	define(global, "now", r.vm.ToValue(func(goja.FunctionCall) goja.Value { return r.date(r.in.Now) }))
	define(global, "sum", r.vm.ToValue(r.sum))
	define(global, "decimal", r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		return r.decimal(r.exact(call.Argument(0)))
	}))
}

// defineLazy makes a global that costs nothing unless the script reads it.
func (r *run) defineLazy(name string) {
	var fetched goja.Value
	get := r.vm.ToValue(func(goja.FunctionCall) goja.Value {
		if fetched == nil {
			r.withInput(func() { fetched = r.toJS(r.in.Scope(name)) })
		}
		return fetched
	})
	_ = r.vm.GlobalObject().DefineAccessorProperty(name, get, nil, goja.FLAG_TRUE, goja.FLAG_TRUE)
}

// define adds an ordinary property, which cannot fail on an object of our own
// making. Unlike Set it calls no setter, so that __proto__ is a key like any other.
func define(object *goja.Object, key string, v goja.Value) {
	_ = object.DefineDataProperty(key, v, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}
