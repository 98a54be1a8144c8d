package definition

import "github.com/routeslip/routeslip/engine/value"

func (r *reader) reference(n *node) *value.Reference {
	if n != nil {
		r.unbuilt(n, `the datafield key "references"`)
	}
	return nil
}
