package admin

import (
	"context"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/transport"
)

func userOf(a directory.Account) *User {
	return &User{
		ID: a.ID, Name: optional(a.Name), Email: optional(a.Email), Title: optional(a.Title), Manager: optional(a.Manager),
		Groups: a.Groups, Admin: a.Admin, Disabled: a.Disabled,
	}
}

func (r resolver) Users(_ context.Context, group, search *string, first *int, after *string) (users []User, _ error) {
	limit, err := pageSize(first)
	sought := directory.Fold(orZero(search))
	holds := func(text string) bool { return strings.Contains(directory.Fold(text), sought) }
	for _, u := range r.db.World().Directory.Users() {
		if len(users) == limit {
			break
		}
		if u.ID > orZero(after) && (group == nil || u.Holds(directory.GroupPrefix+directory.Fold(*group))) &&
			(slices.ContainsFunc([]string{u.ID, u.Name, u.Email, u.Title}, holds) || slices.ContainsFunc(u.Groups, holds)) {
			users = append(users, *userOf(u.Account))
		}
	}
	return users, err
}

func (r resolver) User(_ context.Context, id string) (*User, error) {
	if u := r.db.World().Directory.User(directory.Fold(id)); u != nil {
		return userOf(u.Account), nil
	}
	return nil, nil
}

func (r resolver) UserSet(ctx context.Context, name string, input UserInput) (*User, error) {
	id, err := directory.UserID(name)
	if err != nil {
		return nil, fault.Within("id", err)
	}
	var account directory.Account
	err = r.db.ChangeAccounts(ctx, transport.Session(ctx), func(d *directory.Directory) ([]directory.Account, error) {
		account = d.Account(id)
		err := edit(&account, input)
		return []directory.Account{account}, err
	})
	return userOf(account), err
}

func edit(a *directory.Account, input UserInput) (err error) {
	for _, text := range []struct {
		name  string
		given graphql.Omittable[*string]
		into  *string
		check func(string) (string, error)
	}{
		{"name", input.Name, &a.Name, func(name string) (string, error) { return name, value.CheckText(name) }},
		{"email", input.Email, &a.Email, directory.Email},
		{"title", input.Title, &a.Title, directory.Title},
		{"manager", input.Manager, &a.Manager, directory.UserID},
	} {
		if given := text.given.Value(); given != nil {
			if *text.into, err = text.check(*given); err != nil {
				return fault.Within(text.name, err)
			}
		} else if text.given.IsSet() {
			*text.into = ""
		}
	}
	if groups, given := input.Groups.ValueOK(); given {
		for i, group := range groups {
			if groups[i], err = directory.GroupName(group); err != nil {
				return fault.Within("groups", err)
			}
		}
		a.Groups = slices.Compact(slices.Sorted(slices.Values(groups)))
	}
	if admin, given := input.Admin.ValueOK(); given {
		a.Admin = orZero(admin)
	}
	if disabled, given := input.Disabled.ValueOK(); given {
		a.Disabled = orZero(disabled)
	}
	return nil
}
