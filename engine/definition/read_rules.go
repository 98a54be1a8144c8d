package definition

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
)

func (r *processReader) fieldRules(env *rule.Env, fields Fields, nodes []*node) {
	for i, f := range fields {
		r.valued(nodes[i], "requiredWhen", "computed")
		f.RequiredWhen, f.HiddenWhen = r.condition(env, nodes[i].get("requiredWhen")), r.condition(env, nodes[i].get("hiddenWhen"))
	}
}

func (r *processReader) readComputed(nodes []*node) {
	var waiting Fields
	for i, f := range r.Fields {
		if f.Computed = r.expression(r.env, nodes[i].get("computed"), f.Type); f.Computed == nil {
			continue
		}
		if waiting = append(waiting, f); f.Initial != nil || nodes[i].get("input") != nil && f.Input {
			r.Add(f.Pos, "%s is computed, so it can have no default and be no input", f.Name)
		}
	}
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(f *Field) bool {
			return !slices.ContainsFunc(f.Computed.Reads, func(name string) bool { return waiting.Get(name) != nil })
		})
		if i < 0 {
			r.Add(waiting[0].Pos, "these fields are computed from each other: %s", strings.Join(fieldNames(waiting.Type()), ", "))
			return
		}
		r.Computed, waiting = append(r.Computed, waiting[i]), slices.Delete(waiting, i, i+1)
	}
}

func (r *processReader) readChecks(n *node) {
	for _, item := range r.list(n) {
		r.object(item, checkKeys)
		check := Check{Rule: r.condition(r.env, r.needs(item, "a check", "rule")), Message: r.shown(r.env, item.get("message"), "a message")}
		if field := item.get("field"); field != nil && r.fieldNamed(field) != nil {
			check.Field = field.Text
		}
		r.Checks = append(r.Checks, check)
	}
}

func (r *processReader) readAccess(n *node) {
	r.Access.Start = r.right(n, "start")
	for key, fixed := range map[string]*[]string{"view": &r.Access.View, "manage": &r.Access.Manage} {
		for _, item := range r.list(n.get(key)) {
			if !strings.Contains(item.Text, "${") {
				*fixed = append(*fixed, r.checked(item, directory.Principal))
				continue
			}
			hash := sha256.Sum256([]byte(r.Name + " " + key + " " + item.Text))
			tag := -1 - int64(binary.BigEndian.Uint64(hash[:])>>2)
			r.Access.Grants = append(r.Access.Grants, Grant{r.principalTemplate(item), key == "manage", tag})
		}
	}
	slices.SortFunc(r.Access.Grants, func(a, b Grant) int { return int(a.Tag - b.Tag) })
}
