package store

import (
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

func (e *entry) migrated() bool { return e.before != nil && e.before.Version != e.after.Version }

var (
	renameTasks = sqlb.NewBulk(columnList("instance_id bigint, client_event text, activity text"), func(_, from sqlb.SQL) sqlb.SQL {
		return "update task o set activity = n.activity from " + from + " where o.instance_id = n.instance_id and o.client_event = n.client_event"
	})
	setPlatforms = sqlb.Update("task", columnList(taskKey), columnList("platforms jsonb"))
	blankTasks   = sqlb.NewBulk(instanceKey, func(_, from sqlb.SQL) sqlb.SQL {
		return "update task o set instructions = null, urls = null from " + from + " where o.instance_id = n.instance_id and o.finished_at is not null"
	})
	keepFormer = sqlb.NewBulk(columnList("instance_id bigint, version integer, process text, always boolean, client_events text[]"), func(_, from sqlb.SQL) sqlb.SQL {
		return "insert into former_version select instance_id, version, process from " + from + ` where always
			or exists (select from task t where t.instance_id = n.instance_id and t.client_event = any(n.client_events) offset 0)`
	})
)

// addMigration writes what no other step changes.
func (t *transaction) addMigration(l *layout, e *entry) {
	id, from, to := int64(e.after.ID), l.Version(e.before.Version), l.Version(e.after.Version)
	for name := range e.apart {
		if to.Fields.Get(name) == nil {
			t.add(deleting, deleteLarge, id, name)
		}
	}
	for _, step := range l.Steps {
		if was := from.ClientEvent(step.Name); was != nil && !step.Removed && was.Activity.Name != step.Activity.Name {
			t.add(inserting, renameTasks, id, step.Name, step.Activity.Name)
		}
	}
	for _, task := range e.after.Tasks {
		if was := e.before.Task(task.ID); was != nil && !slices.Equal(was.Platforms, task.Platforms) {
			t.add(inserting, setPlatforms, id, int64(task.ID), value.AppendStrings(nil, task.Platforms))
		}
	}
	loss := l.LossSince(from)
	if loss.Shown {
		t.add(tidying, blankTasks, id)
	}
	if loss.Guarded || loss.ClientEvents != nil {
		t.add(tidying, keepFormer, id, int64(from.Number), l.Name, fmt.Sprint(loss.Guarded), array(loss.ClientEvents))
	}
}
