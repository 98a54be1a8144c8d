package smartobjects

import "github.com/routeslip/routeslip/store"

// exporting is the state of a Caller that reads a whole list.
type exporting struct {
	each func(part *Caller) error
	// part is what the list gives a Caller that each was called with.
	part any
}

// ExportWith makes the caller's list, unless it names a size, read every item in
// one statement. It returns only the last of them. For each part before that,
// each gets a Caller whose list is that part, with the rights that hold by then.
func (c *Caller) ExportWith(each func(part *Caller) error) { c.exporting.each = each }

// streamed returns the part that stands for a list, or else nil, and may then make the list a stream.
func (c *Caller) streamed(list *store.List) any {
	if c.exporting.each != nil && list.Window.Open && !list.Window.Backward {
		list.Stream = func(part any) error {
			inner, err := c.gateway.As(c.session)
			if inner.exporting.part = part; err != nil {
				return err
			}
			return c.exporting.each(inner)
		}
	}
	return c.exporting.part
}
