package script

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"
)

// explain words what ended a script, with its line. The result does not hold on to the runtime.
func (r *run) explain(err error) error {
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return r.located(overflow.Stack(), fmt.Sprintf("calls are nested more than %d deep", maxCalls))
	}
	exception, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		return ErrTooLong
	}
	message := "an exception that cannot be shown as text"
	_ = r.guarded(func() { message = describe(exception.Value()) })
	return r.located(exception.Stack(), message)
}

func describe(thrown goja.Value) string {
	if object, ok := thrown.(*goja.Object); ok && object.ClassName() != "Error" {
		if message := object.Get("message"); message != nil {
			return message.String()
		}
	}
	return thrown.String()
}

// located puts the innermost line of the project's code before a message.
func (r *run) located(stack []goja.StackFrame, message string) error {
	for _, frame := range stack {
		switch file, line := frame.SrcName(), max(frame.Position().Line-1, 1); {
		case file == scriptFile:
			return fmt.Errorf("%s: %s", place("", line), message)
		case r.script.modules[file] != nil:
			return fmt.Errorf("%s: %s", place(file, line), message)
		}
	}
	return errors.New(message)
}
