package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/project"
)

func TestInitWritesAProjectThatRuns(t *testing.T) {
	dir, data := filepath.Join(t.TempDir(), "my claims"), t.TempDir()
	require.Contains(t, run(t, "init", dir), "routeslip dev '"+dir+"'")
	require.Contains(t, run(t, "check", dir), "Processes: 1.")
	require.Equal(t, "No failures. Scenarios: 2.\n", run(t, "test", dir))
	schema, err := os.ReadFile(filepath.Join(dir, project.SchemaFile))
	require.NoError(t, err)
	require.Equal(t, run(t, "json-schema"), string(schema))

	dev := launch(t, "dev", dir, "--data", data)
	dev.as("ada", "--data", data).Get(`mutation { expenseStart(input: { purpose: "Train", amount: "84.20" }) { id } }`)
	list := dev.as("max", "--data", data).Get(`{ expenseWorklist { nodes { _folio } } }`)
	require.Equal(t, "Ada Example, 84.20 for Train", list.Get("nodes.0._folio").String())
}

func TestInitReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "scenarios.yaml")
	require.NoError(t, os.WriteFile(mine, []byte("mine"), 0o600))
	_, stderr, err := try("init", dir)
	require.Error(t, err)
	require.Contains(t, stderr, mine+" is there already")
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	require.Equal(t, []string{mine}, left)
	content, _ := os.ReadFile(mine)
	require.Equal(t, "mine", string(content))
}
