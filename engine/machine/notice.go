package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

// Notice asks for a mail to each person who has just got a task. It names
// principals, so that the size of a group costs its step nothing.
type Notice struct {
	ID   ident.ID `json:"id"`
	Task ident.ID `json:"task"`
	// To has got the task. Those in Had were told before.
	To  []string `json:"to"`
	Had []string `json:"had,omitempty"`
}

// notify makes a notice for those to whom a task is newly offered. A task that
// is opened and released, or held and resumed, is new to nobody.
func (s *step) notify(t *Task) {
	if event := s.version.ClientEvent(t.ClientEvent); s.ahead != nil || event == nil || !event.Notify {
		return
	}
	offered, covering := slices.Concat(t.Assignees, t.Cover), s.standIns(t.Assignees, t.Excluded)
	had := slices.DeleteFunc(slices.Clone(t.Told), func(p string) bool { return !slices.Contains(offered, p) && !slices.Contains(covering, p) })
	to := slices.DeleteFunc(offered, func(p string) bool { return slices.Contains(had, p) })
	if t.Told = slices.Concat(had, to); len(to) > 0 {
		s.Effects = append(s.Effects, Effect{Notice: &Notice{ID: s.NewID(), Task: t.ID, To: to, Had: had}})
	}
}

// standing returns those of To to whom the task is still offered.
func (n Notice) standing(t *Task) []string {
	return slices.DeleteFunc(slices.Clone(n.To), func(p string) bool { return !t.Live() || !slices.Contains(t.Told, p) })
}

func (n Notice) spares(t *Task, u *directory.User) bool {
	return u.Disabled || u.Email == "" || u.HoldsAny(n.Had) || u.HoldsAny(t.Excluded)
}

// Recipients returns who is to get a mail as things stand now, each once.
func (n Notice) Recipients(people *directory.Directory, in *Instance) (users []*directory.User) {
	t := in.Task(n.Task)
	for _, offer := range directory.Offers(n.standing(t), nil) {
		for _, u := range people.Members(offer.Principal) {
			if offer.Reaches(u) && !n.spares(t, u) {
				users = append(users, u)
			}
		}
	}
	return slices.Compact(users)
}

// Mail returns a user's mail, or nil if they are not among the Recipients. It
// holds only text that cannot use a field with visibleTo.
func (n Notice) Mail(env Env, in *Instance, user string, link func(action string) string) *outbound.Mail {
	t, u := in.Task(n.Task), env.Directory.Describe(user)
	if !u.HoldsAny(n.standing(t)) || n.spares(t, u) {
		return nil
	}
	event := env.Catalog[in.Process].Version(in.Version).ClientEvent(t.ClientEvent)
	subject := event.Name + ": " + outbound.Line(in.Folio)
	var body strings.Builder
	fmt.Fprintf(&body, "You have a task.\n\n%s\n", subject)
	if !t.DueAt.IsZero() {
		fmt.Fprintf(&body, "Due: %s\n", value.Text(t.DueAt))
	}
	if t.Instructions != "" {
		fmt.Fprintf(&body, "\n%s\n", outbound.Quoted(t.Instructions))
	}
	for _, form := range t.forms(event) {
		fmt.Fprintf(&body, "\nForm (%s):\n%s\n", form.Label, form.Text)
	}
	for _, action := range event.Actions {
		fmt.Fprintf(&body, "\n%s:\n%s\n", cmp.Or(action.Label, action.Name), link(action.Name))
	}
	body.WriteString("\nEach link asks you to confirm, and then acts in your name. Do not forward this mail.\n")
	return &outbound.Mail{ID: n.ID.String() + " " + u.ID, To: []string{u.Email}, Subject: subject, Body: body.String()}
}

// forms returns the task's form URLs, under the labels of their platforms.
func (t *Task) forms(event *definition.ClientEvent) (forms []Labelled) {
	for _, p := range event.Platforms {
		if url := t.URLs[directory.Fold(p.Label)]; url != "" {
			forms = append(forms, Labelled{p.Label, url})
		}
	}
	return forms
}
