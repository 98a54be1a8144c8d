-- +goose Up

-- How far a key reaches. A session has what its parent had when it began.
alter table api_key
  add scopes      text[] not null default '{write,admin}',
  add valid_until timestamptz;

-- One row for each thing that was changed in running the installation.
create table audit (
  id      bigint generated always as identity primary key,
  at      timestamptz not null default now(),
  actor   text collate "C" not null, -- empty for a command that was run on the database itself
  key_id  bigint,                    -- the API key that the actor used
  action  text collate "C" not null,
  subject text collate "C" not null,
  change  text not null
);
create index audit_actor on audit (actor, id);
create index audit_subject on audit using hash (subject);
