package definition

// Schedule raises the event of its name at set times.
type Schedule struct{ Name string }

func (r *reader) schedule(doc *node, _ *Bus) *Schedule {
	r.unbuilt(doc.keys[0], `the document "schedule"`)
	return &Schedule{Name: r.text(doc.get("schedule"))}
}
