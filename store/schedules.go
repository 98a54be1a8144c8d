package store

import (
	"context"

	"github.com/riverqueue/river"

	"github.com/routeslip/routeslip/engine/definition"
)

func (c *control) putSchedules(context.Context, *definition.Shared) error { return nil }

func (e *effects) addSchedules(*river.Workers, map[string]river.QueueConfig) {}
