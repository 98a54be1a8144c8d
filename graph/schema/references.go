package schema

import "github.com/routeslip/routeslip/engine/value"

func (b *builder) nestedReference(*value.Field) []field { return nil }
