-- +goose Up

-- A smartobject's value is what the database said of its table when it was deployed.
alter table shared drop constraint shared_kind_check,
  add constraint shared_kind_check check (kind in ('setting', 'calendar', 'module', 'smartobject'));

-- Which projects' files held each document when they were last deployed, for pruning.
create table holding (
  kind    text not null,
  name    text not null,
  project text not null,
  primary key (kind, name, project)
);
