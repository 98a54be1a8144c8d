package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
)

// SlipStatus says where an entry of the routing slip stands.
type SlipStatus string

// The statuses of an entry.
const (
	SlipDone     SlipStatus = "DONE"
	SlipSkipped  SlipStatus = "SKIPPED"
	SlipCurrent  SlipStatus = "CURRENT"
	SlipUpcoming SlipStatus = "UPCOMING"
)

// SlipEntry is one task on the routing slip: past, present or to come.
type SlipEntry struct {
	Status                SlipStatus
	Activity, ClientEvent string
	Assignees             []string
	// User is who acted or has taken it, or else its only assignee.
	User, Action, Comment string
	At                    time.Time // when it was finished
	Task                  ident.ID  // zero for one to come
}

// lookAhead is the state of a step that only looks at what is to come.
type lookAhead struct{ visited map[*definition.Activity]bool }

// undecided stands in the data for a value that someone has yet to give. A look ahead ends where it needs one.
type undecided struct{}

// firstVisit keeps a look ahead from going round a loop. A join takes branches until it starts.
func (l *lookAhead) firstVisit(a *definition.Activity) bool {
	first := !l.visited[a]
	l.visited[a] = !first || a.Join == ""
	return first
}

// Slip returns who acted, who has the instance now, and who is to come if
// everyone takes their first action. The instance must hold all its tasks,
// finished ones too. The only error is a *Need.
func Slip(env Env, in *Instance) (entries []SlipEntry, err error) {
	defer catchNeed(&err)
	tasks := slices.SortedFunc(slices.Values(in.Tasks), func(a, b *Task) int { return cmp.Or(a.FinishedAt.Compare(b.FinishedAt), cmp.Compare(a.ID, b.ID)) })
	var current []SlipEntry
	for _, t := range tasks {
		switch {
		case t.Live():
			current = append(current, entryOf(t, SlipCurrent))
		case t.Status == Done:
			entries = append(entries, entryOf(t, SlipDone))
		case t.Skipped:
			entries = append(entries, entryOf(t, SlipSkipped))
		}
	}
	env.Caller = nil
	return slices.Concat(entries, current, newStep(env, in).upcoming()), nil
}

func entryOf(t *Task, status SlipStatus) SlipEntry {
	return SlipEntry{
		Status: status, Activity: t.Activity, ClientEvent: t.ClientEvent, Assignees: t.Assignees,
		User: cmp.Or(t.Owner, Seat{To: t.Assignees}.person()), Action: t.Action, Comment: t.Comment, At: t.FinishedAt, Task: t.ID,
	}
}

// upcoming runs the machine on, with no effects, until it ends or the data no longer decides.
func (s *step) upcoming() (entries []SlipEntry) {
	s.in.Tasks = slices.DeleteFunc(s.in.Tasks, func(t *Task) bool { return !t.Live() })
	known, made := len(s.in.Tasks), ident.ID(0)
	s.NewID = func() ident.ID { made--; return made }
	defer func() {
		if cause := recover(); cause != nil && cause != (undecided{}) {
			panic(cause)
		}
		for _, t := range s.in.Tasks[known:] {
			entries = append(entries, SlipEntry{Status: SlipUpcoming, Activity: t.Activity, ClientEvent: t.ClientEvent, Assignees: t.Assignees, User: Seat{To: t.Assignees}.person()})
		}
	}()
	s.ahead, s.in.Flow.Suspended = &lookAhead{visited: map[*definition.Activity]bool{}}, false
	s.in.Flow.Branches = slices.DeleteFunc(s.in.Flow.Branches, func(b *Branch) bool { return b.Side != nil })
	for _, b := range s.in.Flow.Branches {
		if s.ahead.visited[s.activity(b)] = b.Gate != AtJoin; b.Wait != nil {
			s.passOver(s.current(b))
			b.next()
		}
	}
	s.settle()
	for i := 0; i < len(s.in.Tasks); i++ {
		if t := new(*s.in.Tasks[i]); t.Live() {
			event := s.version.ClientEvent(t.ClientEvent)
			s.leaveUndecided(event.Edit, false)
			t.Status, t.Action, t.Owner = Done, event.Actions[0].Name, cmp.Or(t.Owner, Seat{To: t.Assignees}.person())
			s.in.Tasks[i] = t
			s.vote(s.branch(t.Branch), t)
			s.settle()
		}
	}
	return nil
}

// passOver reports whether a look ahead must skip an event, and marks what that would write.
func (s *step) passOver(event definition.Event) bool {
	switch e := event.(type) {
	case *definition.SetEvent:
		return false
	case *definition.ScriptEvent:
		s.leaveUndecided(e.Edit, true)
	case *definition.AsyncEvent:
		s.leaveUndecided(e.Edit, true)
	}
	for _, a := range definition.IntoOf(event) {
		s.leaveUndecided([]string{a.Field.Name}, true)
	}
	return true
}

// leaveUndecided marks fields that are still empty or, with all, every one.
func (s *step) leaveUndecided(fields []string, all bool) {
	for _, name := range fields {
		if all || s.in.Data[name] == nil {
			s.in.Data[name] = undecided{}
		}
	}
}

// SlipText shows a routing slip in a mail.
func SlipText(env Env, entries []SlipEntry) string {
	var text strings.Builder
	text.WriteString("Routing slip\n")
	for _, e := range entries {
		who := strings.Join(e.Assignees, ", ")
		if e.User != "" {
			who = env.Directory.Describe(e.User).DisplayName()
		}
		what := map[SlipStatus]string{SlipDone: e.Action, SlipSkipped: "passed over", SlipCurrent: "has it now", SlipUpcoming: "still to come"}[e.Status]
		fmt.Fprintf(&text, "- %s: %s, %s", e.Activity, who, what)
		if !e.At.IsZero() {
			text.WriteString(e.At.UTC().Format(", 2006-01-02 15:04 UTC"))
		}
		if e.Comment != "" {
			text.WriteString("\n    " + strings.ReplaceAll(e.Comment, "\n", "\n    "))
		}
		text.WriteString("\n")
	}
	return text.String()
}
