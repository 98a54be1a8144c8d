-- +goose Up

-- Copies from an open task, by which the worklist across processes is filtered and sorted.
alter table viewer add due_at timestamptz, add priority integer;
update viewer v set due_at = t.due_at, priority = t.priority from task t where t.instance_id = v.instance_id and t.task_id = v.task_id;
create index viewer_due on viewer (principal, due_at, task_id) where task_id > 0;
create index viewer_priority on viewer (principal, priority, task_id) where task_id > 0;
