package directory_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/directory"
)

// Whatever an administrator and a provider do in turn, a sign-in leaves the user
// with its groups, and takes only those that the provider has stopped naming.
func TestClaimsGiveAndTakeOnlyTheirOwnGroups(t *testing.T) {
	dice, all := rand.New(rand.NewPCG(7, 7)), []string{"a", "b", "c", "d"}
	some := func() []string {
		return slices.DeleteFunc(slices.Clone(all), func(string) bool { return dice.IntN(2) == 0 })
	}
	var before directory.Claims
	for range 2000 {
		edited, listed := directory.Profile{Name: "Edited", Admin: dice.IntN(2) == 0, Groups: some()}, directory.Profile{Groups: some()}
		claims := before.Then(directory.Claims{Groups: some()}, dice.IntN(2) == 0)
		after := claims.Apply(edited, before, listed)
		for _, group := range all {
			in := func(groups []string) bool { return slices.Contains(groups, group) }
			require.Equal(t, in(claims.Groups) || in(edited.Groups) && (!in(before.Groups) || in(listed.Groups)), in(after.Groups))
		}
		require.Equal(t, []any{edited.Name, edited.Admin}, []any{after.Name, after.Admin})
		require.True(t, claims.Settled(claims, directory.NewUser(directory.Account{Profile: after})))
		before = claims
	}
}
