package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/routeslip/routeslip/store"
)

type versionCommand struct{}

// Run prints the version that Go has taken from the module, or from the tag or commit of a clone.
func (versionCommand) Run() error {
	build, _ := debug.ReadBuildInfo() // which every program in a module has
	_, err := fmt.Printf("routeslip %s (database format %s, %s, %s/%s)\n", build.Main.Version, store.KnownFormat(), build.GoVersion, runtime.GOOS, runtime.GOARCH)
	return err
}
