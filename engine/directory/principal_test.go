package directory_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/directory"
)

func TestNamesMatchInAnyCaseAndNormalForm(t *testing.T) {
	for want, names := range map[string][]string{
		"zoë":            {"ZOË", "Zoe\u0308", " zoë\u00a0"},
		"ismail":         {"İSMAİL", "I\u0307smail"},
		"οδυσσευς":       {"ΟΔΥΣΣΕΥΣ", "Οδυσσευς"},
		"ёлкин":          {"ЁЛКИН", "Е\u0308лкин"},
		"山田 太郎":          {"山田\u3000太郎"},
		"travel manager": {"Travel\u00a0Manager"},
		"علی\u200cرضا":   {"علی\u200cرضا"},
	} {
		for _, name := range append(names, want) {
			id, err := directory.UserID(name)
			require.NoError(t, err)
			require.Equal(t, want, id)
		}
	}
}
