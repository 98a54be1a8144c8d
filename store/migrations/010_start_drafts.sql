-- +goose Up

create table start_draft (
  account  text collate "C" not null,
  process  text collate "C" not null,
  data     text not null, -- JSON
  saved_at timestamptz not null,
  primary key (account, process)
);
