package script

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

const (
	defaultLimit = time.Second
	maxCalls     = 1000
	// grace is how long Run waits for an interrupted script to stop.
	grace = 100 * time.Millisecond
)

// ErrTooLong is the error of a script that passed its time limit.
var ErrTooLong = errors.New("the script ran too long")

// Input is all that a script sees. The script gets copies, and nothing here is
// used after Run returns.
type Input struct {
	// Data is the global data, of which the fields in Edit may be written.
	Data map[string]any
	Edit []string
	// Names are further globals. Scope is asked for each at its first use.
	Names []string
	Scope func(name string) any
	// Now is the time for now(), Date.now() and new Date().
	Now time.Time
	// Limit bounds the running time. Zero is one second.
	Limit time.Duration
}

// run is one execution of a script.
type run struct {
	script *Script
	in     Input
	vm     *goja.Runtime

	// gate is held while the caller's values are read; see withInput.
	gate    sync.Mutex
	expired atomic.Bool

	data     *fields
	loaded   map[string]*goja.Object
	rejected []*goja.Promise
	// moments keeps the microseconds that a Date cannot hold.
	moments map[*goja.Object]time.Time
	// These are taken before the script can replace them.
	dateConstructor  goja.Value
	decimalPrototype *goja.Object
}

// Run executes the script in a fresh runtime, and is safe for concurrent use.
// It returns the fields of Edit whose value changed, as input for Field.Accept.
//
// The script has a goroutine of its own, because goja cannot interrupt a
// built-in, such as a regular expression that backtracks. Run leaves such a one
// behind rather than wait. A panic, as from Scope, continues in the caller.
func (s *Script) Run(in Input) (writes map[string]any, err error) {
	r := &run{
		script: s, in: in, vm: goja.New(),
		loaded: map[string]*goja.Object{}, moments: map[*goja.Object]time.Time{},
	}
	var result struct {
		writes   map[string]any
		err      error
		panicked any
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { result.panicked = recover() }()
		result.writes, result.err = r.execute()
	}()
	select {
	case <-done:
		if result.panicked != nil {
			panic(result.panicked)
		}
		return result.writes, result.err
	case <-time.After(cmp.Or(in.Limit, defaultLimit)):
	}
	r.expire()
	select {
	case <-done:
	case <-time.After(grace):
	}
	return nil, ErrTooLong
}

// expire stops the script, and returns once it can read no more input.
func (r *run) expire() {
	r.vm.Interrupt(ErrTooLong)
	r.gate.Lock()
	defer r.gate.Unlock()
	r.expired.Store(true)
}

// withInput calls read, which must run no JavaScript, unless Run has given up
// and the caller's values are no longer ours to read.
func (r *run) withInput(read func()) {
	r.gate.Lock()
	defer r.gate.Unlock()
	if r.expired.Load() {
		panic(ErrTooLong)
	}
	read()
}

func (r *run) execute() (writes map[string]any, err error) {
	r.vm.SetParserOptions(parser.WithDisableSourceMaps) // for eval, which would read files too
	r.vm.SetMaxCallStackSize(maxCalls)
	r.vm.SetTimeSource(func() time.Time { return r.in.Now })
	r.vm.SetPromiseRejectionTracker(r.track)
	r.withInput(r.defineGlobals)

	if err := r.call(r.script.main, goja.Undefined()); err != nil {
		return nil, r.explain(err)
	}
	thrown := r.guarded(func() {
		if len(r.rejected) > 0 {
			panic(r.rejected[0].Result())
		}
		writes, err = r.data.writes()
	})
	if thrown != nil {
		return nil, r.explain(thrown)
	}
	return writes, err
}

// call runs the function that a unit was compiled to.
func (r *run) call(u *unit, this goja.Value, arguments ...goja.Value) error {
	compiled, err := r.vm.RunProgram(u.program)
	if err != nil {
		return err
	}
	function, _ := goja.AssertFunction(compiled)
	_, err = function(this, arguments...)
	return err
}

// guarded calls Go code that may run the script's getters, and returns what they throw.
func (r *run) guarded(f func()) error {
	function, _ := goja.AssertFunction(r.vm.ToValue(func(goja.FunctionCall) goja.Value {
		f()
		return goja.Undefined()
	}))
	_, err := function(goja.Undefined())
	return err
}

// track keeps the rejections that nothing handles, so that an exception in an
// async function is not lost.
func (r *run) track(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		r.rejected = append(r.rejected, promise)
	} else if i := slices.Index(r.rejected, promise); i >= 0 {
		r.rejected = slices.Delete(r.rejected, i, i+1)
	}
}

// throw raises a TypeError in the script.
func (r *run) throw(message string) { panic(r.vm.NewTypeError("%s", message)) }
