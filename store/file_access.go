package store

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// readableFiles returns those of the files that the caller may download, and so
// attach: their own uploads that nothing holds yet, and what an instance that
// they may view holds or held in a field that they may see, or an event that they may see.
func (v *View) readableFiles(ctx context.Context, db querier, ids []string) (map[string]File, error) {
	const links = "from file_link l where l.file_id = f.file_id and l.field <> ''"
	s := &statement{View: v, pinned: true}
	visible := "(" + sqlb.Join(s.visibleBranches("l", s.audienceOf()...), " or ") + ")"
	sql := "select " + fileColumns + ", f.uploader = " + s.args.Bind(v.User.ID, "text") + " and not exists (select " + links + `),
		coalesce(l.process, ''), coalesce(l.client_event, ''), coalesce(l.field, '')
		from file f left join lateral (select distinct process, client_event, field ` + links + " and " + visible + `) l on true
		where f.file_id = any(` + s.args.Bind(ids, "text[]") + ")"
	rows, _ := db.Query(ctx, string(sql), s.args...)
	files := map[string]File{}
	var file File
	var own bool
	var process, clientEvent, field string
	_, err := pgx.ForEachRow(rows, append(file.columns(), &own, &process, &clientEvent, &field), func() error {
		if own || v.Shared.EventOf(process) != nil || process != "" && showsField(v.User, v.Catalog[process], clientEvent, field) {
			files[file.ID] = file
		}
		return nil
	})
	return files, err
}

func showsField(u *directory.User, process *definition.Lineage, clientEvent, name string) bool {
	var field *definition.Property
	switch {
	case process == nil:
	case clientEvent == "":
		field = process.Property(name)
	case process.Step(clientEvent) != nil:
		field = process.Step(clientEvent).Data.Get(name)
	}
	return u.Admin || field != nil && field.Shows(u)
}

// File returns a file that the caller may download, or ErrNoFile.
func (v *View) File(ctx context.Context, id string) (File, error) {
	if value.CheckText(id) != nil {
		return File{}, ErrNoFile
	}
	files, err := v.readableFiles(ctx, v.store.pinned, []string{id})
	if _, found := files[id]; !found && err == nil {
		// It may be in a field that another node deployed a moment ago.
		known := v.Generation
		if err = v.refresh(ctx); err == nil && v.Generation != known {
			return v.File(ctx, id)
		}
		err = cmp.Or(err, error(ErrNoFile))
	}
	return files[id], err
}

func (g *group) Files(caller *directory.User, ids []string) (machine.Files, error) {
	readable, err := (&View{snapshot: g.snapshot, User: caller, store: g.store}).readableFiles(g.ctx, g.conn, ids)
	files := make(machine.Files, len(readable))
	for id, file := range readable {
		files[id] = file.FileInfo
	}
	return files, err
}
