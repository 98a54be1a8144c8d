// Package script runs the JavaScript of script events. A script sees only what
// it is given: it reaches no file, network or process.
package script

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Script is compiled code with the modules that it reaches. It never changes.
type Script struct {
	main *unit
	// sources holds the modules by path, and modules those of them that compile.
	sources map[string]string
	modules map[string]*unit
}

// Compile reads a function body, which runs in strict mode. The modules are
// CommonJS files by slash path. Any error is a *SyntaxError: in the source, in
// a module that a literal require reaches, or for a missing one.
func Compile(source string, modules map[string]string) (*Script, error) {
	main, err := compile("", source)
	if err != nil {
		return nil, err
	}
	s := &Script{main: main, sources: map[string]string{}, modules: map[string]*unit{}}
	computed := false
	for queue := []*unit{main}; len(queue) > 0; queue = queue[1:] {
		reached, err := s.link(queue[0], modules)
		if err != nil {
			return nil, err
		}
		queue = append(queue, reached...)
		computed = computed || queue[0].computed
	}
	if computed {
		s.linkAll(modules)
	}
	return s, nil
}

// CheckModule returns a *SyntaxError if a module does not compile. It does not
// look at what the module requires.
func CheckModule(name, source string) error {
	_, err := compile(name, source)
	return err
}

// Modules returns the modules that the script reaches, also through others, or
// all of them if some require is not literal. Compile needs no more than these.
func (s *Script) Modules() map[string]string { return maps.Clone(s.sources) }

// link compiles the modules that a unit names, and returns those that are new.
func (s *Script) link(u *unit, modules map[string]string) (reached []*unit, _ error) {
	for _, r := range u.requires {
		name, found := resolve(u.name, r.path, modules)
		if !found {
			return nil, u.errorAt(r.offset, noModule(r.path))
		}
		if s.modules[name] != nil {
			continue
		}
		module, err := compile(name, modules[name])
		if err != nil {
			return nil, err
		}
		s.sources[name], s.modules[name] = modules[name], module
		reached = append(reached, module)
	}
	return reached, nil
}

// linkAll adds the modules that a computed require might name. One that does
// not compile fails only the run that asks for it.
func (s *Script) linkAll(modules map[string]string) {
	for name, source := range modules {
		if s.modules[name] == nil {
			s.sources[name] = source
			s.modules[name], _ = compile(name, source)
		}
	}
}

// resolve finds the module that a require in the module from means. A path that
// begins with ./ or ../ starts at from's folder, and any other at the project's.
func resolve(from, wanted string, modules map[string]string) (string, bool) {
	if first, _, _ := strings.Cut(wanted, "/"); slices.Contains([]string{".", ".."}, first) {
		wanted = path.Join(path.Dir(from), wanted)
	}
	wanted = path.Clean(wanted)
	for _, name := range []string{wanted, wanted + ".js", path.Join(wanted, "index.js")} {
		if _, found := modules[name]; found {
			return name, true
		}
	}
	return "", false
}

func noModule(wanted string) string {
	return fmt.Sprintf("there is no module %q in the project", wanted)
}
