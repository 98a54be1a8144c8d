package directory

import (
	"fmt"
	"slices"
	"time"
)

// Changes says in words how the account differs from an earlier one.
func (a Account) Changes(was Account) (parts []string) {
	for _, v := range [][3]string{{"name", was.Name, a.Name}, {"email", was.Email, a.Email}, {"title", was.Title, a.Title}, {"manager", was.Manager, a.Manager}} {
		if v[1] != v[2] && v[1] == "" {
			parts = append(parts, fmt.Sprintf("%s %q", v[0], v[2]))
		} else if v[1] != v[2] {
			parts = append(parts, fmt.Sprintf("%s %q → %q", v[0], v[1], v[2]))
		}
	}
	for _, group := range slices.Concat(a.Groups, was.Groups) {
		if !slices.Contains(was.Groups, group) {
			parts = append(parts, "+"+GroupPrefix+group)
		} else if !slices.Contains(a.Groups, group) {
			parts = append(parts, "-"+GroupPrefix+group)
		}
	}
	if a.Admin != was.Admin {
		parts = append(parts, map[bool]string{true: "+admin", false: "-admin"}[a.Admin])
	}
	if a.Disabled != was.Disabled {
		parts = append(parts, map[bool]string{true: "disabled", false: "enabled"}[a.Disabled])
	}
	if cover := a.Absence.cover(); cover != was.Absence.cover() {
		parts = append(parts, cover)
	}
	return parts
}

func (a *Absence) cover() string {
	if a == nil {
		return "cover ended"
	}
	return fmt.Sprintf("covered by %s from %s until %s", a.StandIn, a.From.UTC().Format(time.RFC3339), a.Until.UTC().Format(time.RFC3339))
}
