-- +goose Up

alter table shared drop constraint shared_kind_check,
  add constraint shared_kind_check check (kind in ('setting', 'calendar', 'module', 'smartobject', 'event', 'policy', 'schedule'));

-- The branches that wait for a custom event, by a digest of its name and the values that they match.
create table listener (
  key         text collate "C" not null,
  instance_id bigint not null,
  wait_id     bigint not null,
  primary key (key, instance_id, wait_id)
);

-- What a policy, or with the lane '' a listener, has yet to be given. A row is
-- written with its event, and deleted with what came of it. One with the seq 0
-- is the next try of the policy's run in instance_id.
create table pending (
  id          bigint generated always as identity,
  lane        text collate "C" not null,
  due         timestamptz not null default '-infinity',
  seq         bigint not null,
  depth       integer not null default 0,
  instance_id bigint not null,
  wait_id     bigint not null default 0,
  primary key (lane, due, id)
) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000);

-- The runs of policies that wait for a response or another try, or are dead letters.
create table policy_run (
  run_id      bigint primary key check (run_id < 0),
  step        bigint not null,
  policy      text collate "C" not null,
  instance_id bigint not null, -- that of its event, or 0
  dead        boolean not null,
  data        text not null,
  flow        text not null
);
create index policy_run_policy on policy_run (policy, dead, run_id);
create index policy_run_instance on policy_run (instance_id) where instance_id <> 0;
