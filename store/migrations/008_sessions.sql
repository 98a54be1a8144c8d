-- +goose Up

-- A browser's session is a key that expires, so that it is revoked as keys are.
-- Its label says how it began.
alter table api_key
  add expires_at timestamptz,
  add parent     bigint references api_key; -- the key that it was begun with
create index api_key_expiry on api_key (expires_at) where expires_at is not null;
create index api_key_parent on api_key (parent) where parent is not null;
