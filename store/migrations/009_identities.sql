-- +goose Up

-- Who an OIDC provider's subject is in the directory.
create table identity (
  issuer    text collate "C" not null,
  subject   text collate "C" not null,
  account   text collate "C" not null references account,
  claims    jsonb not null default '{}', -- what the provider last said
  issued_at timestamptz,                 -- and when, so that an older token changes nothing
  primary key (issuer, subject)
);
create index identity_account on identity (account);

alter table deployment add schema_changes text[] not null default '{}';
