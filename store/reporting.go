package store

import (
	"context"

	"github.com/routeslip/routeslip/engine/definition"
)

func (c *control) putViews(context.Context, definition.Catalog) error { return nil }
