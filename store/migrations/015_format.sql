-- +goose Up

-- The format to which a node has last set out to migrate. Running nodes of an earlier one end.
alter table head add format bigint[] not null default '{}';
