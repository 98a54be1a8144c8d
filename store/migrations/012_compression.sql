-- +goose Up

-- Large values are written in a step, and PostgreSQL's own compression takes many times as long as lz4.
-- +goose StatementBegin
do $$ begin
  alter table instance alter data set compression lz4, alter flow set compression lz4;
  alter table large_value alter value set compression lz4;
  alter table event alter data set compression lz4;
  alter table listing alter users set compression lz4;
exception when feature_not_supported then -- the server was built without it
end $$;
-- +goose StatementEnd
