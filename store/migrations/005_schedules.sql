-- +goose Up

-- Where each deployed schedule stands. A row moves on in the transaction that raises its event.
create table schedule (
  name     text collate "C" primary key,
  since    timestamptz not null, -- when its rhythm was deployed
  next_run timestamptz,          -- null if it is paused or has ended
  last_run timestamptz,
  runs     bigint not null default 0,
  paused   boolean not null default false
);

-- All events have the instance 0, and several kinds may hold one file.
alter table file_link drop constraint file_link_pkey, add primary key (file_id, instance_id, client_event, field, process);

-- The files that a JSON text may hold. It can only keep a file from being removed, and gives no right to one.
create function files_in(json_text text) returns text[] language sql immutable parallel safe
  return array(select (regexp_matches(json_text, '"id":"([A-Z2-7]{26,})"', 'g'))[1]);
create index event_files on event using gin (files_in(data)) where instance_id = 0 and strpos(data, '"contentType"') > 0;
