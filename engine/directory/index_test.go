package directory

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryDirectoryKeepsWhatItWasGiven(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	type moment struct {
		*Directory
		accounts map[string]Account
	}
	moments := []moment{{&Directory{}, map[string]Account{}}}
	for range 200 {
		before := moments[max(len(moments)-1-dice.IntN(3), 0)]
		accounts, changes := maps.Clone(before.accounts), make([]Account, dice.IntN(12))
		for i := range changes {
			changes[i] = Account{ID: fmt.Sprint("u", dice.IntN(30)), Disabled: dice.IntN(4) == 0, Profile: Profile{
				Admin: dice.IntN(3) == 0, Title: []string{"", "Chief"}[dice.IntN(2)], Groups: []string{"a", "b", "c"}[dice.IntN(4):],
			}}
			accounts[changes[i].ID] = changes[i]
		}
		moments = append(moments, moment{before.With(changes), accounts})
	}
	for _, m := range moments {
		those := func(holds func(*User) bool) (users []*User) {
			for _, id := range slices.Sorted(maps.Keys(m.accounts)) {
				if u := NewUser(m.accounts[id]); holds(u) {
					require.Equal(t, u, m.User(id))
					users = append(users, u)
				}
			}
			return users
		}
		require.Equal(t, those(func(*User) bool { return true }), m.Users())
		require.Equal(t, those(func(u *User) bool { return u.Admin && !u.Disabled }), m.Administrators())
		for _, p := range []string{"group:a", "group:c", "title:chief", "u7", "nobody", everyone, administrators} {
			require.Equal(t, those(func(u *User) bool { return u.Holds(p) && !u.Disabled }), m.Members(p), p)
		}
	}
}

func TestSearchGivesTheBestMatchesInOrder(t *testing.T) {
	accounts := []Account{{ID: "gone", Profile: Profile{Name: "Anna"}, Disabled: true}, {ID: "x", Profile: Profile{Name: "Joanna", Groups: []string{"annex"}}}}
	for i := range 50 {
		accounts = append(accounts, Account{ID: fmt.Sprint("u", i), Profile: Profile{Name: fmt.Sprintf("Ann %02d", 49-i)}})
	}
	d := (&Directory{}).With(accounts)
	require.Equal(t, []Entry{{"u49", "Ann 00", ""}, {"u48", "Ann 01", ""}}, d.Search("ANN", false, 2))
	require.Equal(t, []Entry{{"group:annex", "annex", ""}, {"x", "Joanna", ""}}, d.Search("ann", false, 60)[50:])
	require.Equal(t, []Entry{{"x", "Joanna", ""}}, d.Search("ann", true, 60)[50:])
	require.Empty(t, d.Search("everyone", false, 5))
	require.Empty(t, d.Search("ann", false, 0))
}
