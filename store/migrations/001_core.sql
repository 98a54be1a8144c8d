-- +goose Up

-- One row. Every change to processes, users or keys raises epoch.
create table head (
  only_row   boolean primary key default true check (only_row),
  epoch      bigint not null,
  generation bigint not null, -- the last epoch at which a process changed
  removed    bigint not null default 0 -- the newest event that was removed, so that the log's end never moves back
);
insert into head values (true, 1, 1);

-- Gives each starting node the number that keeps its ids apart.
create sequence node_number;

create table process (
  name    text collate "C" primary key,
  -- Index columns that a deployment is filling. Writers keep them up already.
  pending jsonb not null default '[]'
);

create table process_version (
  process text collate "C" not null references process,
  version integer not null,
  source  text not null,
  used    boolean not null default false, -- an instance is on it, or has it in former_version
  retired boolean not null default false,
  primary key (process, version),
  constraint used_versions_stay check (not (used and retired))
);

create table deployment (
  id      bigint generated always as identity primary key,
  project text not null,
  at      timestamptz not null default now(),
  actor   text not null,
  changes text[] not null
);

-- Settings, calendars and code modules, as their files have them.
create table shared (
  kind    text not null check (kind in ('setting', 'calendar', 'module')),
  project text not null, -- empty but for a module
  name    text not null,
  source  text not null,
  value   text, -- what an administrator has made of a setting
  primary key (kind, project, name)
);

create table account (
  id       text collate "C" primary key,
  profile  jsonb not null,
  disabled boolean not null,
  manual   boolean not null,
  absence  jsonb,
  epoch    bigint not null
);
create index account_epoch on account (epoch);

-- What each directory file said when it was last deployed.
create table listing (
  project text not null,
  file    text not null,
  users   jsonb not null,
  primary key (project, file)
);

create table api_key (
  id            bigint generated always as identity primary key,
  hash          bytea not null unique,
  account       text collate "C" not null references account,
  label         text not null,
  created_at    timestamptz not null default now(),
  revoked_at    timestamptz,
  revoked_epoch bigint,
  constraint revoked_whole check ((revoked_at is null) = (revoked_epoch is null))
);
create index api_key_account on api_key (account);
create index api_key_revoked on api_key (revoked_epoch) where revoked_epoch is not null;

create table instance (
  instance_id bigint primary key,
  step        bigint not null, -- raised by every write, which names the one it read
  revision    bigint not null,
  finished_at timestamptz,
  version     integer not null,
  wide        boolean not null, -- it has so many open tasks that a step reads only those it needs
  process     text collate "C" not null,
  state       text collate "C" not null,
  originator  text collate "C" not null,
  folio       text collate "C" not null,
  -- An empty field is absent. A JSON null marks a value that is in large_value.
  data        jsonb not null,
  flow        text not null,
  errors      json,
  constraint finished_when_ended check ((finished_at is not null) = (state in ('COMPLETED', 'CANCELLED')))
) with (fillfactor = 90, toast_tuple_target = 8160);
create index instance_process on instance (process, instance_id);
create index instance_originator on instance (originator, instance_id);

-- A version that a migrated instance has left, but needs for its history and finished tasks.
create table former_version (
  instance_id bigint not null,
  version     integer not null,
  process     text collate "C" not null,
  primary key (instance_id, version)
);
create index former_version_use on former_version (process, version);

create table large_value (
  instance_id bigint not null,
  field       text collate "C" not null,
  value       text not null, -- JSON
  primary key (instance_id, field)
);

create table task (
  instance_id  bigint not null,
  task_id      bigint not null,
  due_at       timestamptz,
  finished_at  timestamptz,
  branch       integer not null,
  priority     integer not null,
  process      text collate "C" not null,
  activity     text collate "C" not null,
  client_event text collate "C" not null,
  status       text collate "C" not null,
  owner        text collate "C",
  assignees    json not null,
  excluded     json not null,
  platforms    jsonb not null,
  urls         json,
  instructions text,
  task_data    jsonb,
  action       text collate "C",
  comment      text,
  routing      json,
  primary key (instance_id, task_id),
  constraint finished_when_ended check ((finished_at is not null) = (status in ('COMPLETED', 'WITHDRAWN')))
) with (fillfactor = 90);
create index task_newest on task (task_id);

-- Who may view an instance by taking part. A row with task_id 0 is for the
-- originator or someone who acted, and stays. A positive one puts an open task on
-- a worklist, for those of the principal who hold none of the principals in unless.
-- A negative one is the tag of a right that follows the data.
create table viewer (
  instance_id bigint not null,
  task_id     bigint not null,
  principal   text collate "C" not null,
  process     text collate "C" not null,
  unless      text[] collate "C",
  primary key (instance_id, task_id, principal)
) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, autovacuum_vacuum_insert_scale_factor = 0.02);
create index viewer_unless on viewer (principal) where unless is not null;
create index viewer_instances on viewer (principal, process, instance_id);
create index viewer_worklist on viewer (principal, task_id) where task_id > 0;

-- Insert only after lock_log, so that seq is the order of commits.
create table event (
  seq         bigint generated always as identity primary key,
  at          timestamptz not null,
  instance_id bigint not null,
  task_id     bigint not null,
  kind        text collate "C" not null,
  process     text collate "C" not null,
  actor       text collate "C" not null,
  had         text[] collate "C",
  has         text[] collate "C",
  excluded    text[] collate "C",
  data        text not null -- JSON
);
create index event_history on event (instance_id, seq);
-- What is left of a removed instance for a while: that a task has gone from a worklist.
create index event_trace on event (at) where data = 'null';

create table idempotency (
  account     text collate "C" not null,
  key         text collate "C" not null,
  fingerprint text not null,
  instance_id bigint not null,
  task_id     bigint not null,
  primary key (account, key)
);
create index idempotency_instance on idempotency (instance_id);

-- An upload that has arrived whole.
create table file (
  file_id      text collate "C" primary key,
  uploader     text collate "C" not null,
  name         text not null,
  content_type text not null,
  size         bigint not null,
  in_blob      boolean not null -- otherwise its content is in file_chunk
);

create table file_chunk (
  file_id text collate "C" not null,
  n       integer not null,
  content bytea not null,
  primary key (file_id, n)
);
alter table file_chunk alter content set storage external; -- most files are compressed already

-- A field that holds or held a file. The field is empty for a task's draft.
create table file_link (
  file_id      text collate "C" not null references file,
  instance_id  bigint not null,
  client_event text collate "C" not null, -- empty for a field of the process
  field        text collate "C" not null,
  process      text collate "C" not null,
  primary key (file_id, instance_id, client_event, field)
);
create index file_link_instance on file_link (instance_id);

-- A file that goes when it is due, unless it has a link by then. The row is there
-- before the first byte and after the last, so a crash leaves no content behind.
create table litter (
  id      bigint generated always as identity primary key,
  file_id text collate "C" not null,
  in_blob boolean not null,
  due     timestamptz not null
);
create index litter_due on litter (due);

-- Mirrors package ident.
create function id_time(id bigint) returns timestamptz language sql immutable parallel safe
  return (timestamp '2020-01-01' + (id >> 11) * interval '1 microsecond') at time zone 'UTC';

-- A pipeline commits before its row counts come back, so a lost update must
-- raise here.
-- +goose StatementBegin
create function must(ok boolean) returns void language plpgsql as $$
begin
  if not ok then
    raise serialization_failure using message = 'another node changed the instance';
  end if;
end $$;
-- +goose StatementEnd

-- Takes the log until commit. It refuses a writer that has missed a deployment
-- or a change of rights, since those take the same lock before they commit.
-- +goose StatementBegin
create function lock_log(known_epoch bigint) returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock(1919904885, 1);
  if known_epoch <> (select epoch from routeslip.head) then
    raise exception 'the node is out of date' using errcode = 'RS001';
  end if;
end $$;
-- +goose StatementEnd
