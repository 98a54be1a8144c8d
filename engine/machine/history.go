package machine

import "github.com/routeslip/routeslip/engine/ident"

// History is what the log holds of one instance.
type History struct {
	counts map[told]int
	// turns holds the events that begin, end or may reopen it, in order.
	turns []Kind
}

// told is a kind of event about a task or, for zero, about the instance.
type told struct {
	kind Kind
	task ident.ID
}

// Add takes the instance's next event.
func (h *History) Add(kind Kind, task ident.ID) {
	if h.counts == nil {
		h.counts = map[told]int{}
	}
	h.counts[told{kind, task}]++
	if kind == InstanceStarted || kind == InstanceRepaired || kind.ends() {
		h.turns = append(h.turns, kind)
	}
}

func (k Kind) ends() bool { return k == InstanceCompleted || k == InstanceCancelled }

// Differences says what is missing or doubled, by an instance that has all its tasks, finished ones too.
func (h *History) Differences(in *Instance) []string {
	var c causes
	expect := func(kind Kind, task ident.ID, happened bool) {
		if count := h.counts[told{kind, task}]; count > 1 || happened != (count == 1) {
			c.add("its history has %s of %s %d times", kind, ident.Ref{Instance: in.ID, Task: task}, count)
		}
	}
	expect(InstanceStarted, 0, true)
	created := 0
	for _, t := range in.Tasks {
		expect(TaskCreated, t.ID, true)
		expect(TaskCompleted, t.ID, t.Status == Done)
		expect(TaskWithdrawn, t.ID, t.Status == Withdrawn)
		created -= h.counts[told{TaskCreated, t.ID}]
	}
	for event, count := range h.counts {
		if event.kind == TaskCreated {
			created += count
		}
	}
	if created > 0 {
		c.add("its history has %s of a task that is not stored", TaskCreated)
	}
	h.examineEnd(&c, in)
	begun := h.counts[told{kind: ActivityCompleted}]
	for _, b := range in.Flow.Branches {
		if b.Side == nil && b.Gate == "" {
			begun++
		}
	}
	if started := h.counts[told{kind: ActivityStarted}]; started < begun {
		c.add("its history has %s %d times, for %d activities that have ended or are under way", ActivityStarted, started, begun)
	}
	return c
}

func (h *History) examineEnd(c *causes, in *Instance) {
	var last Kind
	for _, kind := range h.turns {
		if kind.ends() && last.ends() {
			c.add("its history has it end twice")
		}
		last = kind
	}
	if (last == InstanceCompleted) != (in.State == Completed) || (last == InstanceCancelled) != (in.State == Cancelled) {
		c.add("its state is %s, which its history does not tell", in.State)
	}
}
