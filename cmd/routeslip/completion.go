package main

import (
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/spf13/cobra"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (c completionCommand) Run(parsed *kong.Context) error {
	root := completer(parsed.Model.Node)
	switch c.Shell {
	case "bash":
		return root.GenBashCompletionV2(os.Stdout, true)
	case "zsh":
		return root.GenZshCompletion(os.Stdout)
	case "fish":
		return root.GenFishCompletion(os.Stdout, true)
	}
	return root.GenPowerShellCompletionWithDesc(os.Stdout)
}

// completed answers a completion script, if the arguments are from one.
func completed(model *kong.Node, args []string) bool {
	if len(args) == 0 || !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return false
	}
	root := completer(model)
	root.SetArgs(args)
	root.SetHelpCommand(&cobra.Command{Hidden: true})
	return root.Execute() == nil
}

// completer describes a command to cobra, since kong has no completion. It runs nothing.
func completer(node *kong.Node) *cobra.Command {
	command := &cobra.Command{Use: node.Name, Short: node.Help, Run: func(*cobra.Command, []string) {}}
	for _, flag := range node.Flags {
		if flag.IsBool() {
			command.Flags().Bool(flag.Name, false, flag.Help)
			continue
		}
		command.Flags().StringArray(flag.Name, nil, flag.Help)
		_ = command.RegisterFlagCompletionFunc(flag.Name, choices(flag.Value, flag.PlaceHolder)) // the flag is there
	}
	command.ValidArgsFunction = cobra.NoFileCompletions
	for _, argument := range node.Positional {
		command.ValidArgsFunction = choices(argument, strings.ToUpper(argument.Name))
	}
	for _, child := range node.Children {
		command.AddCommand(completer(child))
	}
	return command
}

// choices goes by what the help calls a value.
func choices(value *kong.Value, called string) cobra.CompletionFunc {
	switch {
	case value.Enum != "":
		return cobra.FixedCompletions(value.EnumSlice(), cobra.ShellCompDirectiveNoFileComp)
	case called == "DIR" || called == "PATH" || called == "FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.NoFileCompletions
}
