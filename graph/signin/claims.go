package signin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/value"
)

const maxGroups = 1000

// ClaimNames say where a provider puts things: a claim's name, a path with dots, or "" for nowhere.
type ClaimNames struct{ Name, Email, EmailVerified, Groups string }

type claims map[string]any

func (c claims) get(name string) any {
	if whole, ok := c[name]; ok { // such as https://example.com/groups
		return whole
	}
	first, rest, _ := strings.Cut(name, ".")
	if inner, ok := c[first].(map[string]any); ok {
		return claims(inner).get(rest)
	}
	return nil
}

func (c claims) text(name string) string {
	text, _ := c.get(name).(string)
	return strings.TrimSpace(text)
}

// lacks reports whether the claims leave out one that is named.
func (n ClaimNames) lacks(c claims) bool {
	return slices.ContainsFunc([]string{n.Name, n.Email, n.Groups}, func(name string) bool { return name != "" && c.get(name) == nil })
}

// read passes over what the directory could not hold, so that one odd group locks nobody out.
func (n ClaimNames) read(c claims) (read directory.Claims, _ error) {
	if name := c.text(n.Name); value.CheckText(name) == nil {
		read.Name = name
	}
	if address, err := directory.Email(c.text(n.Email)); err == nil && n.verified(c, address) {
		read.Email = address
	}
	groups, named := c.get(n.Groups).([]any)
	if one := c.text(n.Groups); one != "" {
		groups, named = []any{one}, true
	}
	// Entra ID does this past 200 groups. To take it for none would also lift what excludes the person.
	if !named && n.Groups != "" && c.get("_claim_names."+n.Groups) != nil {
		return read, errors.New("it only says where its groups can be asked for: have the provider send fewer, or set --oidc-groups-claim to another claim or none")
	}
	if len(groups) > maxGroups {
		return read, fmt.Errorf("it names more than %d groups", maxGroups)
	}
	if named {
		read.Groups = []string{}
	}
	for _, group := range groups {
		text, _ := group.(string)
		if name, err := directory.Name(text); err == nil {
			read.Groups = append(read.Groups, name)
		}
	}
	slices.Sort(read.Groups)
	read.Groups = slices.Compact(read.Groups)
	return read, nil
}

func (n ClaimNames) verified(c claims, address string) bool {
	// The standard claim vouches for the standard address, and not for another one beside it.
	if standard := c.text("email"); n.EmailVerified == "email_verified" && standard != "" && !directory.SameEmail(standard, address) {
		return false
	}
	return c.get(n.EmailVerified) == true || c.text(n.EmailVerified) == "true"
}
