-- +goose Up

-- The views that Routeslip has made in the schema reporting.
create table report_view (
  name    text collate "C" primary key,
  process text collate "C" not null, -- empty for worklist, tasks and events
  columns jsonb not null,            -- the column of each datafield
  digest  text not null              -- of its definition; empty while it waits to be changed
);

-- Whether the views may show a process, or a field. Each deployment replaces the bodies.
create function reported(key text) returns boolean language sql immutable parallel safe
  return false;
create function reported_field(key text) returns boolean language sql immutable parallel safe
  return false;

-- Mirrors package ident.
create function id_text(id bigint) returns text language sql immutable strict parallel safe
  return ltrim(translate(
    chr(48 + (id >> 60 & 31)::int) || chr(48 + (id >> 55 & 31)::int) || chr(48 + (id >> 50 & 31)::int) ||
    chr(48 + (id >> 45 & 31)::int) || chr(48 + (id >> 40 & 31)::int) || chr(48 + (id >> 35 & 31)::int) ||
    chr(48 + (id >> 30 & 31)::int) || chr(48 + (id >> 25 & 31)::int) || chr(48 + (id >> 20 & 31)::int) ||
    chr(48 + (id >> 15 & 31)::int) || chr(48 + (id >> 10 & 31)::int) || chr(48 + (id >> 5 & 31)::int) || chr(48 + (id & 31)::int),
    ':;<=>?@ABCDEFGHIJKLMNO', 'abcdefghijklmnopqrstuv'), '0');

-- A view calls functions with its reader's rights. These read no table.
grant execute on function reported, reported_field, id_text, id_time to public;
