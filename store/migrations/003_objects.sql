-- +goose Up

-- A smartobject's value is what the database said of its table when it was deployed.
alter table shared drop constraint shared_kind_check,
  add constraint shared_kind_check check (kind in ('setting', 'calendar', 'module', 'smartobject'));
