-- The least that an engine for human work stores: state, an index of business
-- data, tasks, a worklist and a log.
create table instance (id bigint primary key, status text not null, revision int not null, state jsonb not null,
  created timestamptz not null default now(), updated timestamptz not null default now()) with (fillfactor = 90);
create table expense (id bigint primary key, requester text not null, amount bigint not null, status text not null, created timestamptz not null default now());
create table task (id bigint primary key, step text not null, status text not null, actor text,
  created timestamptz not null default now(), closed timestamptz) with (fillfactor = 90);
create table worklist (task bigint, principal text, created timestamptz not null default now(), primary key (task, principal));
create table event (id bigserial primary key, instance bigint not null, number int not null, kind text not null, data jsonb not null,
  at timestamptz not null default now(), unique (instance, number));
create index on expense (requester, created);
create index on expense (amount);
create index on expense (status, created);
create index on worklist (principal, created);
