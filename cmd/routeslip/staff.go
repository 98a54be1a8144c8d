package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/routeslip/routeslip/engine/directory/staff"
	"github.com/routeslip/routeslip/graph/admin"
)

type staffCommand struct {
	File string `arg:"" help:"A CSV or XLSX file with a column id, and any of name, email, title, manager, groups, department, admin and active."`
	nodeFlags
	DryRun   bool              `help:"Print what would change, and change nothing."`
	Prune    bool              `help:"Disable those whom the list had and no longer has."`
	Force    bool              `help:"Go on even if many people would be disabled or lose all their groups."`
	List     string            `default:"staff" placeholder:"NAME" help:"Which list this is, if you keep several (default: ${default})."`
	Column   map[string]string `mapsep:"none" placeholder:"FIELD=HEADING" help:"The column that holds a field, as in id=Email. With no heading, the field is left out."`
	Sheet    string            `placeholder:"NAME" help:"The worksheet, if several could be the list."`
	Encoding string            `placeholder:"NAME" help:"The encoding of a CSV file that is not Unicode or windows-1252."`
}

func (c staffCommand) Run(ctx context.Context) error {
	list, err := c.read()
	if err != nil {
		return c.placed(err)
	}
	plan, err := admin.LoadStaff(ctx, c.URL, c.Token, staff.Load{List: c.List, People: list.People, DryRun: c.DryRun, Prune: c.Prune, Force: c.Force})
	if err != nil {
		return c.placed(err)
	}
	if len(plan.Changes) > 0 {
		fmt.Println(strings.Join(plan.Changes, "\n"))
	}
	fmt.Printf("People: %d. %s.\n", len(list.People), plan.Summary())
	c.remark(list, plan)
	return nil
}

func (c staffCommand) read() (*staff.List, error) {
	file, err := os.Open(c.File)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	list, err := staff.Read(file, staff.Options{Sheet: c.Sheet, Encoding: c.Encoding, Columns: c.Column})
	if _, rows := errors.AsType[staff.Faults](err); err != nil && !rows {
		err = fmt.Errorf("%s: %w", c.File, err)
	}
	return list, err
}

// placed puts the file's name before each bad row.
func (c staffCommand) placed(err error) error {
	faults, ok := errors.AsType[staff.Faults](err)
	if !ok {
		return err
	}
	for _, f := range faults {
		fmt.Fprintf(os.Stderr, "%s: %s\n", c.File, f)
	}
	return errors.New("nobody was changed")
}

// remark tells on standard error what was passed over, so that a scheduled load is heard.
func (c staffCommand) remark(list *staff.List, plan *staff.Plan) {
	say := func(when bool, format string, args ...any) {
		if when {
			fmt.Fprintf(os.Stderr, format+"\n", args...)
		}
	}
	say(list.Guessed != "", "The file is not Unicode, and was read as %s. If accents are wrong, give --encoding.", list.Guessed)
	say(list.Unused != nil, "Columns that were not used: %s.", some(list.Unused))
	say(len(plan.Missing) > 0, "No longer listed, and left as they were (--prune disables them): %s.", some(plan.Missing))
	say(len(plan.Kept) > 0, "Off the list but still enabled, since something else lists them or an administrator added them: %s.", some(plan.Kept))
	say(plan.Risk != "" && !c.Force, "%s, so this needs --force.", plan.Risk)
	if c.DryRun {
		fmt.Println("This was a dry run: nobody was changed.")
	}
}

func some(names []string) string {
	const most = 20
	text := strings.Trim(strings.ReplaceAll(fmt.Sprintf("%q", names[:min(len(names), most)]), `" "`, `", "`), "[]")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
