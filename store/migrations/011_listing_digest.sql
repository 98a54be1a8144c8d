-- +goose Up

-- Tells a node that it has a listing already.
alter table listing add digest text not null generated always as (encode(sha256(jsonb_send(users)), 'hex')) stored;
