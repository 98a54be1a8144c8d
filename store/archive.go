package store

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"gocloud.dev/blob"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
)

const (
	archivedInstanceSQL = `select json_build_object('process', process, 'version', version, 'state', state, 'folio', folio,
		'originator', originator, 'startedAt', id_time(instance_id), 'finishedAt', finished_at,
		'data', data || (select coalesce(jsonb_object_agg(field, value::jsonb), '{}') from large_value where instance_id = $1))
		from instance where instance_id = $1`
	archivedTasksSQL = `select task_id, json_build_object('activity', activity, 'clientEvent', client_event, 'status', status,
		'assignees', assignees, 'owner', owner, 'action', action, 'comment', comment, 'instructions', instructions, 'data', task_data,
		'createdAt', id_time(task_id), 'dueAt', due_at, 'finishedAt', finished_at)
		from task where instance_id = $1 order by task_id`
	archivedHistorySQL = `select task_id, json_build_object('kind', kind, 'at', at, 'actor', nullif(actor, ''), 'data', data::json)
		from event where instance_id = $1 and kind = any($2) order by seq`
)

func archiveFolder(process string, id ident.ID) string {
	return "archive/" + process + "/" + id.String() + "/"
}

// archive copies an instance to the blob store, if there is one. Its document comes last, so one that is there has its files.
func (f *Files) archive(ctx context.Context, conn *pgx.Conn, process string, id ident.ID) error {
	if f.bucket == nil {
		return nil
	}
	rows, _ := conn.Query(ctx, "select "+fileColumns+" from file f where file_id in (select file_id from file_link where instance_id = $1 and field <> '') order by 1", id)
	files, err := pgx.CollectRows(rows, scanFile)
	if err != nil {
		return err
	}
	folder := archiveFolder(process, id)
	for _, file := range files {
		content, err := f.Open(ctx, file)
		if err == nil {
			err = errors.Join(f.upload(ctx, folder+file.key(), opaqueType, content), content.Close())
		}
		if err != nil {
			return fmt.Errorf("file %s: %w", file.ID, err)
		}
	}
	document, writer := io.Pipe()
	stored := make(chan error)
	go func() {
		err := f.upload(ctx, folder+"instance.json", "application/json", document)
		document.CloseWithError(err)
		stored <- err
	}()
	writer.CloseWithError(writeArchive(ctx, conn, bufio.NewWriter(writer), id, files))
	return <-stored
}

// writeArchive streams, since a history may be of any length. out keeps its first error until Flush.
func writeArchive(ctx context.Context, conn *pgx.Conn, out *bufio.Writer, id ident.ID, files []File) error {
	var instance []byte
	if err := conn.QueryRow(ctx, archivedInstanceSQL, id).Scan(&instance); err != nil {
		return err
	}
	listed, _ := json.Marshal(files)
	_, _ = fmt.Fprintf(out, `{"id": "%s", %s,`+"\n"+`"files": %s`, id, instance[1:len(instance)-1], listed)
	list := func(name, taskKey, sql string, args ...any) error {
		rows, _ := conn.Query(ctx, sql, args...)
		_, _ = fmt.Fprintf(out, ",\n%q: [", name)
		var task ident.ID
		var item pgtype.DriverBytes
		separator := "\n"
		_, err := pgx.ForEachRow(rows, []any{&task, &item}, func() (err error) {
			ref := "null"
			if task != 0 {
				ref = `"` + ident.Ref{Instance: id, Task: task}.String() + `"`
			}
			_, err = fmt.Fprintf(out, "%s{%q: %s, %s", separator, taskKey, ref, item[1:])
			separator = ",\n"
			return err
		})
		_ = out.WriteByte(']')
		return err
	}
	err := errors.Join(list("tasks", "id", archivedTasksSQL, id), list("history", "taskId", archivedHistorySQL, id, definition.InstanceKinds))
	_, _ = out.WriteString("}\n")
	return errors.Join(err, out.Flush())
}

// discardArchive removes the archive of an instance that retention has not removed.
func (f *Files) discardArchive(ctx context.Context, process string, id ident.ID) {
	if f.bucket == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), StatementTimeout)
	defer cancel()
	for objects := f.bucket.List(&blob.ListOptions{Prefix: archiveFolder(process, id)}); ; {
		object, err := objects.Next(ctx)
		if err == nil {
			err = f.bucket.Delete(ctx, object.Key)
		}
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			slog.Warn("a stray archive may be left", "folder", archiveFolder(process, id), "error", err)
			return
		}
	}
}
