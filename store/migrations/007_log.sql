-- +goose Up

alter table head
  add expired      bigint not null default 0, -- the log is kept from just after this event
  add installation uuid not null default gen_random_uuid(); -- keeps databases apart that share a Redis

-- The events that are in no history, and so go when the log has expired.
create index event_passing on event (seq) where instance_id = 0 or kind in ('TASK_REFRESHED', 'PRINCIPALS_CHANGED');
-- The key of a raised event has its seq for a task.
create index idempotency_event on idempotency (task_id) where instance_id = 0;
