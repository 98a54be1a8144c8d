-- +goose Up

-- One row.
create table post (
  only_row boolean primary key default true check (only_row),
  link_key bytea not null, -- signs the links in mail
  -- Every subscription that may want an event up to here has been made due.
  scanned  bigint not null
);
-- A UUID has 122 bits from the server's strong random source.
insert into post select true, sha256(convert_to(concat(gen_random_uuid(), gen_random_uuid(), gen_random_uuid()), 'UTF8')), coalesce(max(seq), 0) from event;

create table mail_subscription (
  id      bigint primary key,
  account text collate "C" not null,
  subject text collate "C" not null, -- what its events have for a process, or '' for any
  kinds   text[] collate "C",        -- null for any
  filter  text not null,             -- JSON, or ''
  digest  text not null,             -- as it was written, or ''
  pause   interval not null,         -- the length of digest
  -- Events up to here have been queued or passed over. While due is null, so have those up to post.scanned.
  cursor  bigint not null,
  due     timestamptz,
  problem text not null default ''
) with (autovacuum_vacuum_scale_factor = 0.05);
create index mail_subscription_account on mail_subscription (account, id);
create index mail_subscription_idle on mail_subscription (subject, account) where due is null;
create index mail_subscription_due on mail_subscription (due) where due is not null;
