package definition

// Scenario is a test of processes, which `routeslip test` runs.
type Scenario struct {
	Name string
	Pos  Position
}

func (r *reader) scenario(doc *node) *Scenario {
	return &Scenario{Name: r.text(doc.get("scenario")), Pos: doc.pos}
}
