-- The peers' tables, made from the orders that Routeslip was given. They have
-- the fastest design found: open tasks with the list's columns copied in, and
-- one branch of the statement for each of a user's four queues.
create table instance as select id, 'Order' as process, 'ACTIVE' as status, started_at as created_at from loaded order by id;
create table order_data as select id as instance_id, amount, region, customer, due from loaded order by id;
create table worklist as select id as task_id, id as instance_id, assignee, 'WEB' as platform, 'AVAILABLE' as status, created_at from loaded order by id;
create table order_task as select id as task_id, id as instance_id, assignee, created_at, amount, region, customer, due from loaded order by id;

alter table instance add primary key (id);
alter table order_data add primary key (instance_id), add foreign key (instance_id) references instance;
alter table worklist add primary key (task_id), add foreign key (instance_id) references instance;
alter table order_task add primary key (task_id), alter instance_id set not null, alter assignee set not null, alter created_at set not null,
  alter amount set not null, alter region set not null, alter customer set not null, alter due set not null;
create index on worklist (instance_id);
create index on order_task (assignee, created_at desc, task_id desc);
create index on order_task (assignee, region, amount desc, task_id desc);

do $$
declare
  queues constant text := 'with m as materialized (select array_agg(assignee) a from member where user_id = u) ';
  inbox text;
  search text;
begin
  select string_agg(format('(select * from order_task where assignee = (select a[%s] from m) order by created_at desc, task_id desc limit 50)', n), ' union all '),
         string_agg(format('(select * from order_task where assignee = (select a[%s] from m) and region = r and amount > y order by amount desc, task_id desc limit 50)', n), ' union all ')
    into inbox, search from generate_series(1, 4) n;
  execute format('create function inbox(u int) returns setof order_task language sql stable as %L',
    queues || inbox || ' order by created_at desc, task_id desc limit 50');
  execute format('create function search(u int, r text, y numeric) returns setof order_task language sql stable as %L',
    queues || search || ' order by amount desc, task_id desc limit 50');
end $$;

-- These make PostGraphile offer plain lists, which are faster than its connections.
comment on function inbox is '@behavior -connection +list';
comment on function search is '@behavior -connection +list';
comment on table order_task is '@behavior -connection +list';
comment on table worklist is '@behavior -connection +list';
