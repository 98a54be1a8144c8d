--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: reporting; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA reporting;


--
-- Name: routeslip; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA routeslip;


--
-- Name: river_job_state; Type: TYPE; Schema: routeslip; Owner: -
--

CREATE TYPE routeslip.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


--
-- Name: files_in(text); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.files_in(json_text text) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY(SELECT (regexp_matches(json_text, '"id":"([A-Z2-7]{26,})"'::text, 'g'::text))[1] AS regexp_matches);


--
-- Name: id_text(bigint); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.id_text(id bigint) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ltrim(translate(((((((((((((chr((48 + (((id >> 60) & (31)::bigint))::integer)) || chr((48 + (((id >> 55) & (31)::bigint))::integer))) || chr((48 + (((id >> 50) & (31)::bigint))::integer))) || chr((48 + (((id >> 45) & (31)::bigint))::integer))) || chr((48 + (((id >> 40) & (31)::bigint))::integer))) || chr((48 + (((id >> 35) & (31)::bigint))::integer))) || chr((48 + (((id >> 30) & (31)::bigint))::integer))) || chr((48 + (((id >> 25) & (31)::bigint))::integer))) || chr((48 + (((id >> 20) & (31)::bigint))::integer))) || chr((48 + (((id >> 15) & (31)::bigint))::integer))) || chr((48 + (((id >> 10) & (31)::bigint))::integer))) || chr((48 + (((id >> 5) & (31)::bigint))::integer))) || chr((48 + ((id & (31)::bigint))::integer))), ':;<=>?@ABCDEFGHIJKLMNO'::text, 'abcdefghijklmnopqrstuv'::text), '0'::text);


--
-- Name: id_time(bigint); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.id_time(id bigint) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (('2020-01-01 00:00:00'::timestamp without time zone + (((id >> 11))::double precision * '00:00:00.000001'::interval)) AT TIME ZONE 'UTC'::text);


--
-- Name: lock_log(bigint); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.lock_log(known_epoch bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform pg_advisory_xact_lock(1919904885, 1);
  if known_epoch <> (select epoch from routeslip.head) then
    raise exception 'the node is out of date' using errcode = 'RS001';
  end if;
end $$;


--
-- Name: must(boolean); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.must(ok boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if not ok then
    raise serialization_failure using message = 'another node changed the instance';
  end if;
end $$;


--
-- Name: reported(text); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.reported(key text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (key = ANY ('{Chore,Leave,Purchase,Vetting}'::text[]));


--
-- Name: reported_field(text); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.reported_field(key text) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$begin return E'{"Chore hides nothing":true,"Chore.kind":true,"Chore.kind: String":true,"Chore.result":true,"Chore.result: String":true,"Leave hides nothing":true,"Purchase index f_amount_7ea3f026a1ff":true,"Purchase.Vote.reason":true,"Purchase.amount":true,"Purchase.amount: Decimal":true,"Purchase.item":true,"Purchase.item: String":true,"Purchase.lines":true,"Purchase.lines: list of Object":true,"Purchase.neededBy":true,"Purchase.neededBy: Date":true,"Purchase.quote":true,"Purchase.quote: File":true,"Purchase.route":true,"Purchase.route: String":true,"Purchase.serial":true,"Purchase.serial: Long":true,"Purchase.tax":true,"Purchase.tax: Decimal":true,"Purchase.terms":true,"Purchase.terms: String":true,"Vetting hides nothing":true,"Vetting.supplier":true,"Vetting.supplier: String":true}'::pg_catalog.jsonb operator(pg_catalog.?) key; end$$;


--
-- Name: river_job_state_in_bitmask(bit, routeslip.river_job_state); Type: FUNCTION; Schema: routeslip; Owner: -
--

CREATE FUNCTION routeslip.river_job_state_in_bitmask(bitmask bit, state routeslip.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: index_chore_12dc78e7fb40; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.index_chore_12dc78e7fb40 (
    instance_id bigint NOT NULL,
    version integer NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: instance; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.instance (
    instance_id bigint NOT NULL,
    step bigint NOT NULL,
    revision bigint NOT NULL,
    finished_at timestamp with time zone,
    version integer NOT NULL,
    wide boolean NOT NULL,
    process text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    originator text NOT NULL COLLATE pg_catalog."C",
    folio text NOT NULL COLLATE pg_catalog."C",
    data jsonb NOT NULL,
    flow text NOT NULL,
    errors json,
    CONSTRAINT finished_when_ended CHECK (((finished_at IS NOT NULL) = (state = ANY (ARRAY['COMPLETED'::text, 'CANCELLED'::text]))))
)
WITH (fillfactor='90', toast_tuple_target='8160');


--
-- Name: large_value; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.large_value (
    instance_id bigint NOT NULL,
    field text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);


--
-- Name: chore; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.chore AS
 SELECT (routeslip.id_text(x.instance_id) COLLATE "C") AS id,
    x.instance_id AS _key,
    ('Chore'::text COLLATE "C") AS _process,
    x.version AS _version,
    (
        CASE
            WHEN (i.process = 'Chore'::text) THEN i.folio
            ELSE NULL::text
        END COLLATE "C") AS _folio,
    (x.state COLLATE "C") AS _state,
    (
        CASE
            WHEN (i.process = 'Chore'::text) THEN i.originator
            ELSE NULL::text
        END COLLATE "C") AS _originator,
    routeslip.id_time(x.instance_id) AS _started_at,
        CASE
            WHEN (i.process = 'Chore'::text) THEN i.finished_at
            ELSE NULL::timestamp with time zone
        END AS _finished_at,
        CASE
            WHEN (i.process = 'Chore'::text) THEN i.revision
            ELSE NULL::bigint
        END AS _revision,
    (
        CASE
            WHEN (routeslip.reported_field('Chore.kind: String'::text) AND (i.process = 'Chore'::text)) THEN (
            CASE
                WHEN ((i.data -> 'kind'::text) = 'null'::jsonb) THEN ( SELECT ((l.value)::json #>> '{}'::text[])
                   FROM routeslip.large_value l
                  WHERE ((l.instance_id = i.instance_id) AND (l.field = 'kind'::text)))
                ELSE (i.data ->> 'kind'::text)
            END COLLATE "C")
            ELSE NULL::text
        END COLLATE "C") AS kind,
    (
        CASE
            WHEN (routeslip.reported_field('Chore.result: String'::text) AND (i.process = 'Chore'::text)) THEN (
            CASE
                WHEN ((i.data -> 'result'::text) = 'null'::jsonb) THEN ( SELECT ((l.value)::json #>> '{}'::text[])
                   FROM routeslip.large_value l
                  WHERE ((l.instance_id = i.instance_id) AND (l.field = 'result'::text)))
                ELSE (i.data ->> 'result'::text)
            END COLLATE "C")
            ELSE NULL::text
        END COLLATE "C") AS result
   FROM (routeslip.index_chore_12dc78e7fb40 x
     LEFT JOIN routeslip.instance i ON (((i.instance_id = x.instance_id) AND (i.process = 'Chore'::text))))
  WHERE routeslip.reported('Chore'::text);


--
-- Name: event; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.event (
    seq bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    instance_id bigint NOT NULL,
    task_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    process text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL COLLATE pg_catalog."C",
    had text[] COLLATE pg_catalog."C",
    has text[] COLLATE pg_catalog."C",
    excluded text[] COLLATE pg_catalog."C",
    data text NOT NULL
);


--
-- Name: events; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.events WITH (security_barrier='true') AS
 SELECT e.seq,
    (e.kind COLLATE "C") AS kind,
    e.at,
    (NULLIF(e.actor, ''::text) COLLATE "C") AS actor,
    (e.process COLLATE "C") AS process,
    (routeslip.id_text(e.instance_id) COLLATE "C") AS instance_id,
    e.instance_id AS instance_key,
    (((routeslip.id_text(e.instance_id) || '_'::text) || routeslip.id_text(NULLIF(e.task_id, 0))) COLLATE "C") AS task_id,
    NULLIF(e.task_id, 0) AS task_key,
    ( SELECT jsonb_set_lax(
                CASE
                    WHEN (((d.data ->> 'event'::text) = 'script'::text) AND (NOT routeslip.reported_field((e.process || ' hides nothing'::text)))) THEN (d.data - 'message'::text)
                    ELSE d.data
                END, '{changes}'::text[], ( SELECT jsonb_object_agg(m.key, m.value) AS jsonb_object_agg
                   FROM jsonb_each((d.data -> 'changes'::text)) m(key, value)
                  WHERE routeslip.reported_field((((e.process || '.'::text) ||
                        CASE e.kind
                            WHEN 'TASK_COMPLETED'::text THEN ((d.data ->> 'clientEvent'::text) || '.'::text)
                            ELSE ''::text
                        END) || m.key))), false, 'delete_key'::text) AS jsonb_set_lax
           FROM ( SELECT (replace(replace(e.data, '\\'::text, '\u005c'::text), '\u0000'::text, '\ufffd'::text))::jsonb AS data
                 OFFSET 0) d) AS data
   FROM routeslip.event e,
    ( SELECT) read_only
  WHERE (routeslip.reported(e.process) AND (e.kind = ANY ('{INSTANCE_STARTED,INSTANCE_COMPLETED,INSTANCE_CANCELLED,INSTANCE_FAILED,INSTANCE_SUSPENDED,INSTANCE_RESUMED,INSTANCE_REPAIRED,INSTANCE_MIGRATED,ACTIVITY_STARTED,ACTIVITY_COMPLETED,TASK_CREATED,TASK_OPENED,TASK_RELEASED,TASK_REASSIGNED,TASK_UPDATED,TASK_COMPLETED,TASK_WITHDRAWN,DATA_CHANGED,ERROR_HANDLED,ESCALATED}'::text[])));


--
-- Name: index_leave_fc6e4a408d56; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.index_leave_fc6e4a408d56 (
    instance_id bigint NOT NULL,
    version integer NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: leave; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.leave AS
 SELECT (routeslip.id_text(x.instance_id) COLLATE "C") AS id,
    x.instance_id AS _key,
    ('Leave'::text COLLATE "C") AS _process,
    x.version AS _version,
    (
        CASE
            WHEN (i.process = 'Leave'::text) THEN i.folio
            ELSE NULL::text
        END COLLATE "C") AS _folio,
    (x.state COLLATE "C") AS _state,
    (
        CASE
            WHEN (i.process = 'Leave'::text) THEN i.originator
            ELSE NULL::text
        END COLLATE "C") AS _originator,
    routeslip.id_time(x.instance_id) AS _started_at,
        CASE
            WHEN (i.process = 'Leave'::text) THEN i.finished_at
            ELSE NULL::timestamp with time zone
        END AS _finished_at,
        CASE
            WHEN (i.process = 'Leave'::text) THEN i.revision
            ELSE NULL::bigint
        END AS _revision
   FROM (routeslip.index_leave_fc6e4a408d56 x
     LEFT JOIN routeslip.instance i ON (((i.instance_id = x.instance_id) AND (i.process = 'Leave'::text))))
  WHERE routeslip.reported('Leave'::text);


--
-- Name: index_purchase_5b5e9c65b400; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.index_purchase_5b5e9c65b400 (
    instance_id bigint NOT NULL,
    version integer NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    f_amount_7ea3f026a1ff numeric
);


--
-- Name: purchase; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.purchase AS
 SELECT (routeslip.id_text(x.instance_id) COLLATE "C") AS id,
    x.instance_id AS _key,
    ('Purchase'::text COLLATE "C") AS _process,
    x.version AS _version,
    (
        CASE
            WHEN (i.process = 'Purchase'::text) THEN i.folio
            ELSE NULL::text
        END COLLATE "C") AS _folio,
    (x.state COLLATE "C") AS _state,
    (
        CASE
            WHEN (i.process = 'Purchase'::text) THEN i.originator
            ELSE NULL::text
        END COLLATE "C") AS _originator,
    routeslip.id_time(x.instance_id) AS _started_at,
        CASE
            WHEN (i.process = 'Purchase'::text) THEN i.finished_at
            ELSE NULL::timestamp with time zone
        END AS _finished_at,
        CASE
            WHEN (i.process = 'Purchase'::text) THEN i.revision
            ELSE NULL::bigint
        END AS _revision,
    (
        CASE
            WHEN (routeslip.reported_field('Purchase.item: String'::text) AND (i.process = 'Purchase'::text)) THEN (
            CASE
                WHEN ((i.data -> 'item'::text) = 'null'::jsonb) THEN ( SELECT ((l.value)::json #>> '{}'::text[])
                   FROM routeslip.large_value l
                  WHERE ((l.instance_id = i.instance_id) AND (l.field = 'item'::text)))
                ELSE (i.data ->> 'item'::text)
            END COLLATE "C")
            ELSE NULL::text
        END COLLATE "C") AS item,
        CASE
            WHEN routeslip.reported_field('Purchase index f_amount_7ea3f026a1ff'::text) THEN x.f_amount_7ea3f026a1ff
            WHEN (routeslip.reported_field('Purchase.amount: Decimal'::text) AND (i.process = 'Purchase'::text)) THEN ((i.data ->> 'amount'::text))::numeric
            ELSE NULL::numeric
        END AS amount,
        CASE
            WHEN (routeslip.reported_field('Purchase.serial: Long'::text) AND (i.process = 'Purchase'::text)) THEN ((i.data ->> 'serial'::text))::bigint
            ELSE NULL::bigint
        END AS serial,
        CASE
            WHEN (routeslip.reported_field('Purchase.neededBy: Date'::text) AND (i.process = 'Purchase'::text)) THEN ((i.data ->> 'neededBy'::text))::date
            ELSE NULL::date
        END AS needed_by,
    (
        CASE
            WHEN (routeslip.reported_field('Purchase.terms: String'::text) AND (i.process = 'Purchase'::text)) THEN (
            CASE
                WHEN ((i.data -> 'terms'::text) = 'null'::jsonb) THEN ( SELECT ((l.value)::json #>> '{}'::text[])
                   FROM routeslip.large_value l
                  WHERE ((l.instance_id = i.instance_id) AND (l.field = 'terms'::text)))
                ELSE (i.data ->> 'terms'::text)
            END COLLATE "C")
            ELSE NULL::text
        END COLLATE "C") AS terms,
        CASE
            WHEN (routeslip.reported_field('Purchase.tax: Decimal'::text) AND (i.process = 'Purchase'::text)) THEN ((i.data ->> 'tax'::text))::numeric
            ELSE NULL::numeric
        END AS tax,
    (
        CASE
            WHEN (routeslip.reported_field('Purchase.route: String'::text) AND (i.process = 'Purchase'::text)) THEN (
            CASE
                WHEN ((i.data -> 'route'::text) = 'null'::jsonb) THEN ( SELECT ((l.value)::json #>> '{}'::text[])
                   FROM routeslip.large_value l
                  WHERE ((l.instance_id = i.instance_id) AND (l.field = 'route'::text)))
                ELSE (i.data ->> 'route'::text)
            END COLLATE "C")
            ELSE NULL::text
        END COLLATE "C") AS route
   FROM (routeslip.index_purchase_5b5e9c65b400 x
     LEFT JOIN routeslip.instance i ON (((i.instance_id = x.instance_id) AND (i.process = 'Purchase'::text))))
  WHERE routeslip.reported('Purchase'::text);


--
-- Name: task; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.task (
    instance_id bigint NOT NULL,
    task_id bigint NOT NULL,
    due_at timestamp with time zone,
    finished_at timestamp with time zone,
    branch integer NOT NULL,
    priority integer NOT NULL,
    process text NOT NULL COLLATE pg_catalog."C",
    activity text NOT NULL COLLATE pg_catalog."C",
    client_event text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    assignees json NOT NULL,
    excluded json NOT NULL,
    platforms jsonb NOT NULL,
    urls json,
    instructions text,
    task_data jsonb,
    action text COLLATE pg_catalog."C",
    comment text,
    routing json,
    CONSTRAINT finished_when_ended CHECK (((finished_at IS NOT NULL) = (status = ANY (ARRAY['COMPLETED'::text, 'WITHDRAWN'::text]))))
)
WITH (fillfactor='90');


--
-- Name: tasks; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.tasks WITH (security_barrier='true') AS
 SELECT (((routeslip.id_text(t.instance_id) || '_'::text) || routeslip.id_text(t.task_id)) COLLATE "C") AS id,
    t.task_id AS _key,
    (routeslip.id_text(t.instance_id) COLLATE "C") AS _instance_id,
    t.instance_id AS _instance_key,
    (t.process COLLATE "C") AS _process,
    (i.folio COLLATE "C") AS _folio,
    (t.activity COLLATE "C") AS _activity,
    (t.client_event COLLATE "C") AS _client_event,
    (t.status COLLATE "C") AS _status,
    (t.owner COLLATE "C") AS _owner,
    (ARRAY( SELECT json_array_elements_text(t.assignees) AS json_array_elements_text) COLLATE "C") AS _assignees,
    t.priority AS _priority,
    routeslip.id_time(t.task_id) AS _created_at,
    t.due_at AS _due_at,
    t.finished_at AS _finished_at,
    (t.action COLLATE "C") AS _action,
    (t.comment COLLATE "C") AS _comment,
    ( SELECT jsonb_object_agg(m.key, m.value) AS jsonb_object_agg
           FROM jsonb_each(t.task_data) m(key, value)
          WHERE routeslip.reported_field(((((t.process || '.'::text) || t.client_event) || '.'::text) || m.key))) AS _data
   FROM (routeslip.task t
     LEFT JOIN routeslip.instance i ON ((i.instance_id = t.instance_id)))
  WHERE routeslip.reported(t.process);


--
-- Name: index_vetting_6425fb87bc83; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.index_vetting_6425fb87bc83 (
    instance_id bigint NOT NULL,
    version integer NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: vetting; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.vetting AS
 SELECT (routeslip.id_text(x.instance_id) COLLATE "C") AS id,
    x.instance_id AS _key,
    ('Vetting'::text COLLATE "C") AS _process,
    x.version AS _version,
    (
        CASE
            WHEN (i.process = 'Vetting'::text) THEN i.folio
            ELSE NULL::text
        END COLLATE "C") AS _folio,
    (x.state COLLATE "C") AS _state,
    (
        CASE
            WHEN (i.process = 'Vetting'::text) THEN i.originator
            ELSE NULL::text
        END COLLATE "C") AS _originator,
    routeslip.id_time(x.instance_id) AS _started_at,
        CASE
            WHEN (i.process = 'Vetting'::text) THEN i.finished_at
            ELSE NULL::timestamp with time zone
        END AS _finished_at,
        CASE
            WHEN (i.process = 'Vetting'::text) THEN i.revision
            ELSE NULL::bigint
        END AS _revision,
    (
        CASE
            WHEN (routeslip.reported_field('Vetting.supplier: String'::text) AND (i.process = 'Vetting'::text)) THEN (
            CASE
                WHEN ((i.data -> 'supplier'::text) = 'null'::jsonb) THEN ( SELECT ((l.value)::json #>> '{}'::text[])
                   FROM routeslip.large_value l
                  WHERE ((l.instance_id = i.instance_id) AND (l.field = 'supplier'::text)))
                ELSE (i.data ->> 'supplier'::text)
            END COLLATE "C")
            ELSE NULL::text
        END COLLATE "C") AS supplier
   FROM (routeslip.index_vetting_6425fb87bc83 x
     LEFT JOIN routeslip.instance i ON (((i.instance_id = x.instance_id) AND (i.process = 'Vetting'::text))))
  WHERE routeslip.reported('Vetting'::text);


--
-- Name: viewer; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.viewer (
    instance_id bigint NOT NULL,
    task_id bigint NOT NULL,
    principal text NOT NULL COLLATE pg_catalog."C",
    process text NOT NULL COLLATE pg_catalog."C",
    unless text[] COLLATE pg_catalog."C",
    due_at timestamp with time zone,
    priority integer
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_insert_scale_factor='0.02');


--
-- Name: worklist; Type: VIEW; Schema: reporting; Owner: -
--

CREATE VIEW reporting.worklist WITH (security_barrier='true') AS
 SELECT (((routeslip.id_text(t.instance_id) || '_'::text) || routeslip.id_text(t.task_id)) COLLATE "C") AS id,
    t.task_id AS _key,
    (routeslip.id_text(t.instance_id) COLLATE "C") AS _instance_id,
    t.instance_id AS _instance_key,
    (t.process COLLATE "C") AS _process,
    (i.folio COLLATE "C") AS _folio,
    (t.activity COLLATE "C") AS _activity,
    (t.client_event COLLATE "C") AS _client_event,
    (t.status COLLATE "C") AS _status,
    (t.owner COLLATE "C") AS _owner,
    (ARRAY( SELECT json_array_elements_text(t.assignees) AS json_array_elements_text) COLLATE "C") AS _assignees,
    t.priority AS _priority,
    routeslip.id_time(t.task_id) AS _created_at,
    t.due_at AS _due_at,
    (v.holders COLLATE "C") AS _holders
   FROM ((( SELECT viewer.instance_id,
            viewer.task_id,
            array_agg(viewer.principal ORDER BY viewer.principal) AS holders
           FROM routeslip.viewer
          WHERE ((viewer.task_id > 0) AND (NOT starts_with(viewer.principal, 'asleep:'::text)))
          GROUP BY viewer.instance_id, viewer.task_id) v
     JOIN routeslip.task t ON (((t.instance_id = v.instance_id) AND (t.task_id = v.task_id))))
     LEFT JOIN routeslip.instance i ON ((i.instance_id = t.instance_id)))
  WHERE routeslip.reported(t.process);


--
-- Name: account; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.account (
    id text NOT NULL COLLATE pg_catalog."C",
    profile jsonb NOT NULL,
    disabled boolean NOT NULL,
    manual boolean NOT NULL,
    absence jsonb,
    epoch bigint NOT NULL
);


--
-- Name: api_key; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.api_key (
    id bigint NOT NULL,
    hash bytea NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    revoked_epoch bigint,
    expires_at timestamp with time zone,
    parent bigint,
    scopes text[] DEFAULT '{write,admin}'::text[] NOT NULL,
    valid_until timestamp with time zone,
    CONSTRAINT revoked_whole CHECK (((revoked_at IS NULL) = (revoked_epoch IS NULL)))
);


--
-- Name: api_key_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.api_key ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME routeslip.api_key_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: audit; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.audit (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    key_id bigint,
    action text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    change text NOT NULL
);


--
-- Name: audit_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME routeslip.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: deployment; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.deployment (
    id bigint NOT NULL,
    project text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    changes text[] NOT NULL,
    schema_changes text[] DEFAULT '{}'::text[] NOT NULL
);


--
-- Name: deployment_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.deployment ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME routeslip.deployment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: event_seq_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.event ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME routeslip.event_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: file; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.file (
    file_id text NOT NULL COLLATE pg_catalog."C",
    uploader text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    content_type text NOT NULL,
    size bigint NOT NULL,
    in_blob boolean NOT NULL
);


--
-- Name: file_chunk; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.file_chunk (
    file_id text NOT NULL COLLATE pg_catalog."C",
    n integer NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY routeslip.file_chunk ALTER COLUMN content SET STORAGE EXTERNAL;


--
-- Name: file_link; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.file_link (
    file_id text NOT NULL COLLATE pg_catalog."C",
    instance_id bigint NOT NULL,
    client_event text NOT NULL COLLATE pg_catalog."C",
    field text NOT NULL COLLATE pg_catalog."C",
    process text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: former_version; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.former_version (
    instance_id bigint NOT NULL,
    version integer NOT NULL,
    process text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: head; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.head (
    only_row boolean DEFAULT true NOT NULL,
    epoch bigint NOT NULL,
    generation bigint NOT NULL,
    removed bigint DEFAULT 0 NOT NULL,
    expired bigint DEFAULT 0 NOT NULL,
    installation uuid DEFAULT gen_random_uuid() NOT NULL,
    format bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    CONSTRAINT head_only_row_check CHECK (only_row)
);


--
-- Name: holding; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.holding (
    kind text NOT NULL,
    name text NOT NULL,
    project text NOT NULL
);


--
-- Name: idempotency; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.idempotency (
    account text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    instance_id bigint NOT NULL,
    task_id bigint NOT NULL
);


--
-- Name: identity; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.identity (
    issuer text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL COLLATE pg_catalog."C",
    claims jsonb DEFAULT '{}'::jsonb NOT NULL,
    issued_at timestamp with time zone
);


--
-- Name: listener; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.listener (
    key text NOT NULL COLLATE pg_catalog."C",
    instance_id bigint NOT NULL,
    wait_id bigint NOT NULL
);


--
-- Name: listing; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.listing (
    project text NOT NULL,
    file text NOT NULL,
    users jsonb NOT NULL,
    digest text GENERATED ALWAYS AS (encode(sha256(jsonb_send(users)), 'hex'::text)) STORED NOT NULL
);


--
-- Name: litter; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.litter (
    id bigint NOT NULL,
    file_id text NOT NULL COLLATE pg_catalog."C",
    in_blob boolean NOT NULL,
    due timestamp with time zone NOT NULL
);


--
-- Name: litter_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.litter ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME routeslip.litter_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: mail_subscription; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.mail_subscription (
    id bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    kinds text[] COLLATE pg_catalog."C",
    filter text NOT NULL,
    digest text NOT NULL,
    pause interval NOT NULL,
    cursor bigint NOT NULL,
    due timestamp with time zone,
    problem text DEFAULT ''::text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.05');


--
-- Name: migration; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.migration (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


--
-- Name: migration_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.migration ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME routeslip.migration_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: node_number; Type: SEQUENCE; Schema: routeslip; Owner: -
--

CREATE SEQUENCE routeslip.node_number
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: open_chore_12dc78e7fb40; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.open_chore_12dc78e7fb40 (
    task_id bigint NOT NULL,
    instance_id bigint NOT NULL,
    due_at timestamp with time zone,
    version integer NOT NULL,
    priority integer NOT NULL,
    principal text NOT NULL COLLATE pg_catalog."C",
    unless text[] COLLATE pg_catalog."C",
    client_event text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    assignees json NOT NULL,
    folio text NOT NULL COLLATE pg_catalog."C",
    activity text NOT NULL COLLATE pg_catalog."C",
    platforms jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_insert_scale_factor='0.02');


--
-- Name: open_leave_fc6e4a408d56; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.open_leave_fc6e4a408d56 (
    task_id bigint NOT NULL,
    instance_id bigint NOT NULL,
    due_at timestamp with time zone,
    version integer NOT NULL,
    priority integer NOT NULL,
    principal text NOT NULL COLLATE pg_catalog."C",
    unless text[] COLLATE pg_catalog."C",
    client_event text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    assignees json NOT NULL,
    folio text NOT NULL COLLATE pg_catalog."C",
    activity text NOT NULL COLLATE pg_catalog."C",
    platforms jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_insert_scale_factor='0.02');


--
-- Name: open_purchase_5b5e9c65b400; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.open_purchase_5b5e9c65b400 (
    task_id bigint NOT NULL,
    instance_id bigint NOT NULL,
    due_at timestamp with time zone,
    version integer NOT NULL,
    priority integer NOT NULL,
    principal text NOT NULL COLLATE pg_catalog."C",
    unless text[] COLLATE pg_catalog."C",
    client_event text NOT NULL COLLATE pg_catalog."C",
    f_amount_7ea3f026a1ff numeric,
    status text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    assignees json NOT NULL,
    folio text NOT NULL COLLATE pg_catalog."C",
    activity text NOT NULL COLLATE pg_catalog."C",
    platforms jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_insert_scale_factor='0.02');


--
-- Name: open_vetting_6425fb87bc83; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.open_vetting_6425fb87bc83 (
    task_id bigint NOT NULL,
    instance_id bigint NOT NULL,
    due_at timestamp with time zone,
    version integer NOT NULL,
    priority integer NOT NULL,
    principal text NOT NULL COLLATE pg_catalog."C",
    unless text[] COLLATE pg_catalog."C",
    client_event text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    owner text COLLATE pg_catalog."C",
    assignees json NOT NULL,
    folio text NOT NULL COLLATE pg_catalog."C",
    activity text NOT NULL COLLATE pg_catalog."C",
    platforms jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_insert_scale_factor='0.02');


--
-- Name: pending; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.pending (
    id bigint NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    due timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    seq bigint NOT NULL,
    depth integer DEFAULT 0 NOT NULL,
    instance_id bigint NOT NULL,
    wait_id bigint DEFAULT 0 NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000');


--
-- Name: pending_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

ALTER TABLE routeslip.pending ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME routeslip.pending_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: policy_run; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.policy_run (
    run_id bigint NOT NULL,
    step bigint NOT NULL,
    policy text NOT NULL COLLATE pg_catalog."C",
    instance_id bigint NOT NULL,
    dead boolean NOT NULL,
    data text NOT NULL,
    flow text NOT NULL,
    CONSTRAINT policy_run_run_id_check CHECK ((run_id < 0))
);


--
-- Name: post; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.post (
    only_row boolean DEFAULT true NOT NULL,
    link_key bytea NOT NULL,
    scanned bigint NOT NULL,
    CONSTRAINT post_only_row_check CHECK (only_row)
);


--
-- Name: process; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.process (
    name text NOT NULL COLLATE pg_catalog."C",
    pending jsonb DEFAULT '[]'::jsonb NOT NULL
);


--
-- Name: process_version; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.process_version (
    process text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    source text NOT NULL,
    used boolean DEFAULT false NOT NULL,
    retired boolean DEFAULT false NOT NULL,
    CONSTRAINT used_versions_stay CHECK ((NOT (used AND retired)))
);


--
-- Name: report_view; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.report_view (
    name text NOT NULL COLLATE pg_catalog."C",
    process text NOT NULL COLLATE pg_catalog."C",
    columns jsonb NOT NULL,
    digest text NOT NULL
);


--
-- Name: river_job; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.river_job (
    id bigint NOT NULL,
    state routeslip.river_job_state DEFAULT 'available'::routeslip.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::routeslip.river_job_state, 'completed'::routeslip.river_job_state, 'discarded'::routeslip.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::routeslip.river_job_state, 'completed'::routeslip.river_job_state, 'discarded'::routeslip.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


--
-- Name: river_job_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

CREATE SEQUENCE routeslip.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: river_job_id_seq; Type: SEQUENCE OWNED BY; Schema: routeslip; Owner: -
--

ALTER SEQUENCE routeslip.river_job_id_seq OWNED BY routeslip.river_job.id;


--
-- Name: river_leader; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE UNLOGGED TABLE routeslip.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


--
-- Name: river_migration; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


--
-- Name: river_notification; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


--
-- Name: river_notification_id_seq; Type: SEQUENCE; Schema: routeslip; Owner: -
--

CREATE SEQUENCE routeslip.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: river_notification_id_seq; Type: SEQUENCE OWNED BY; Schema: routeslip; Owner: -
--

ALTER SEQUENCE routeslip.river_notification_id_seq OWNED BY routeslip.river_notification.id;


--
-- Name: river_queue; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


--
-- Name: schedule; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.schedule (
    name text NOT NULL COLLATE pg_catalog."C",
    since timestamp with time zone NOT NULL,
    next_run timestamp with time zone,
    last_run timestamp with time zone,
    runs bigint DEFAULT 0 NOT NULL,
    paused boolean DEFAULT false NOT NULL
);


--
-- Name: shared; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.shared (
    kind text NOT NULL,
    project text NOT NULL,
    name text NOT NULL,
    source text NOT NULL,
    value text,
    CONSTRAINT shared_kind_check CHECK ((kind = ANY (ARRAY['setting'::text, 'calendar'::text, 'module'::text, 'smartobject'::text, 'event'::text, 'policy'::text, 'schedule'::text])))
);


--
-- Name: start_draft; Type: TABLE; Schema: routeslip; Owner: -
--

CREATE TABLE routeslip.start_draft (
    account text NOT NULL COLLATE pg_catalog."C",
    process text NOT NULL COLLATE pg_catalog."C",
    data text NOT NULL,
    saved_at timestamp with time zone NOT NULL
);


--
-- Name: river_job id; Type: DEFAULT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_job ALTER COLUMN id SET DEFAULT nextval('routeslip.river_job_id_seq'::regclass);


--
-- Name: river_notification id; Type: DEFAULT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_notification ALTER COLUMN id SET DEFAULT nextval('routeslip.river_notification_id_seq'::regclass);


--
-- Data for Name: account; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.account VALUES
	('root', '{"admin": true}', false, true, NULL, 2),
	('ada', '{"name": "Ada", "email": "ada@example.com"}', false, true, NULL, 5),
	('ann', '{"groups": ["board"]}', false, false, NULL, 5),
	('ben', '{"groups": ["board"]}', false, false, NULL, 5),
	('cleo', '{"email": "cleo@example.com", "groups": ["board"]}', false, false, NULL, 5),
	('dan', '{}', false, false, NULL, 5);


--
-- Data for Name: api_key; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.api_key OVERRIDING SYSTEM VALUE VALUES
	(1, '\x9e8c0d609553742055e892cac48006feb994475d1f2f908698251cb0d1db9765', 'root', 'routeslip token', '2027-01-04 18:28:53.379418+00', NULL, NULL, NULL, NULL, '{write,admin}', NULL),
	(2, '\xb206a0d85367fef280803e27640ea3ba6abfbd6c561ba94bf6d9171403b4aa63', 'ada', 'routeslip token', '2027-01-04 18:28:54.114956+00', '2027-01-04 18:28:55.178189+00', 4, NULL, NULL, '{write,admin}', NULL),
	(3, '\xf77a5342f5e9b87f8e84ceb7f51a1d83ca727792b8204ee4ddc8863f1c9dc2a1', 'ada', 'routeslip token', '2027-01-04 18:28:58.55879+00', NULL, NULL, NULL, NULL, '{write,admin}', NULL),
	(4, '\xfa987a7194ef06f84a4d777094224e653b08425e56b3b2df3fc4f797ce7044a6', 'ann', 'routeslip token', '2027-01-04 18:28:59.745388+00', NULL, NULL, NULL, NULL, '{write,admin}', NULL),
	(5, '\xa3f56323ae0e05621932f9a4c44a5ac7c547ce4d073dceb8f32641dec3ff6398', 'ben', 'routeslip token', '2027-01-04 18:29:00.918241+00', NULL, NULL, NULL, NULL, '{write,admin}', NULL),
	(6, '\x39f334fd95fed2138ffc9325a23f5bb2b83ecec87c18f4f3325dafdd6cfc7bd1', 'cleo', 'routeslip token', '2027-01-04 18:29:02.370273+00', NULL, NULL, NULL, NULL, '{write,admin}', NULL),
	(7, '\xef63131dbbf6230f6accd0d525e6f7dbfb99bbd9892d1e7ca72ffe1846444ec4', 'dan', 'routeslip token', '2027-01-04 18:29:03.832865+00', NULL, NULL, NULL, NULL, '{write,admin}', NULL),
	(8, '\xbd2c451425f1b82cdd056f69767fe4dcc12e495e0a891b53a606faa0f1fea130', 'ada', 'routeslip token', '2027-01-04 18:29:05.434145+00', NULL, NULL, NULL, NULL, '{read}', '2127-01-05 18:29:04.512027+00');


--
-- Data for Name: audit; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.audit OVERRIDING SYSTEM VALUE VALUES
	(1, '2027-01-04 18:28:53.379418+00', '', NULL, 'token', 'user root', 'added, +admin'),
	(2, '2027-01-04 18:28:53.379418+00', '', NULL, 'token', 'user root', 'key 1 "routeslip token" created: scopes write, admin; no expiry'),
	(3, '2027-01-04 18:28:54.114956+00', '', NULL, 'token', 'user ada', 'added'),
	(4, '2027-01-04 18:28:54.114956+00', '', NULL, 'token', 'user ada', 'key 2 "routeslip token" created: scopes write, admin; no expiry'),
	(5, '2027-01-04 18:28:55.178189+00', '', NULL, 'token', 'user ada', 'key 2 "routeslip token" revoked'),
	(6, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'project stored', 'deployed'),
	(7, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'process Purchase', 'version 1'),
	(8, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'process Vetting', 'version 1'),
	(9, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'process Leave', 'version 1'),
	(10, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'process Chore', 'version 1'),
	(11, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'event Audited', 'deployed'),
	(12, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'event Delivered', 'deployed'),
	(13, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'module tax.js', 'deployed'),
	(14, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'policy OnSchedule', 'deployed'),
	(15, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'policy Refused', 'deployed'),
	(16, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'policy Waiting', 'deployed'),
	(17, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'schedule Paused', 'deployed'),
	(18, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'schedule Soon', 'deployed'),
	(19, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'setting taxRate', '0.1'),
	(20, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'user ada', 'name "Ada", email "ada@example.com"'),
	(21, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'user ann', 'added, +group:board'),
	(22, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'user ben', 'added, +group:board'),
	(23, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'user cleo', 'added, email "cleo@example.com", +group:board'),
	(24, '2027-01-04 18:28:56.521933+00', 'root', 1, 'deploy', 'user dan', 'added'),
	(25, '2027-01-04 18:28:58.55879+00', '', NULL, 'token', 'user ada', 'key 3 "routeslip token" created: scopes write, admin; no expiry'),
	(26, '2027-01-04 18:28:59.745388+00', '', NULL, 'token', 'user ann', 'key 4 "routeslip token" created: scopes write, admin; no expiry'),
	(27, '2027-01-04 18:29:00.918241+00', '', NULL, 'token', 'user ben', 'key 5 "routeslip token" created: scopes write, admin; no expiry'),
	(28, '2027-01-04 18:29:02.370273+00', '', NULL, 'token', 'user cleo', 'key 6 "routeslip token" created: scopes write, admin; no expiry'),
	(29, '2027-01-04 18:29:03.832865+00', '', NULL, 'token', 'user dan', 'key 7 "routeslip token" created: scopes write, admin; no expiry'),
	(30, '2027-01-04 18:29:05.434145+00', '', NULL, 'token', 'user ada', 'key 8 "routeslip token" created: scopes read; expires 2127-01-05T18:29:04Z'),
	(31, '2027-01-04 18:29:05.515607+00', 'root', 1, 'settingSet', 'setting taxRate', '0.1 → 0.21'),
	(32, '2027-01-04 18:29:05.563482+00', 'root', 1, 'schedulePause', 'schedule Paused', 'paused'),
	(33, '2027-01-04 18:29:07.166165+00', 'root', 1, 'deploy', 'project stored', 'deployed'),
	(34, '2027-01-04 18:29:07.166165+00', 'root', 1, 'deploy', 'process Purchase', 'version 2');


--
-- Data for Name: deployment; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.deployment OVERRIDING SYSTEM VALUE VALUES
	(1, 'stored', '2027-01-04 18:28:56.521933+00', 'root', '{"process Purchase: version 1","process Vetting: version 1","process Leave: version 1","process Chore: version 1","event Audited: deployed","event Delivered: deployed","module tax.js: deployed","policy OnSchedule: deployed","policy Refused: deployed","policy Waiting: deployed","schedule Paused: deployed","schedule Soon: deployed","setting taxRate: 0.1","user ada: changed","user ann: added","user ben: added","user cleo: added","user dan: added"}', '{"+ type AuditedEvent","+ type Chore","+ type ChoreAnswer","+ type ChoreConnection","+ type ChoreEdge","+ type ChoreEvent","+ input ChoreFilter","+ enum ChoreGroupBy","+ input ChoreOrder","+ type ChoreReportKey","+ type ChoreReportMax","+ type ChoreReportMin","+ type ChoreReportRow","+ input ChoreStartInput","+ interface ChoreTask","+ type ChoreTaskConnection","+ type ChoreTaskEdge","+ input ChoreTaskFilter","+ input ChoreTaskOrder","+ input ChoreUpdateInput","+ type DeliveredContext","+ type DeliveredEvent","+ input DeliveredRaiseInput","+ type Leave","+ type LeaveConnection","+ type LeaveEdge","+ type LeaveEvent","+ input LeaveFilter","+ type LeaveGrant","+ enum LeaveGroupBy","+ input LeaveOrder","+ type LeaveReportKey","+ type LeaveReportMax","+ type LeaveReportMin","+ type LeaveReportRow","+ interface LeaveTask","+ type LeaveTaskConnection","+ type LeaveTaskEdge","+ input LeaveTaskFilter","+ input LeaveTaskOrder","+ Mutation.auditedRaise(idempotencyKey: String): AuditedEvent!","+ Mutation.choreAnswerDone(id: ID!, comment: String, revision: Int, idempotencyKey: String): ChoreAnswer!","+ Mutation.choreStart(input: ChoreStartInput!, idempotencyKey: String): Chore!","+ Mutation.choreUpdate(id: ID!, input: ChoreUpdateInput!, revision: Int): Chore!","+ Mutation.deliveredRaise(input: DeliveredRaiseInput!, idempotencyKey: String): DeliveredEvent!","+ Mutation.leaveGrantGrant(id: ID!, comment: String, revision: Int, idempotencyKey: String): LeaveGrant!","+ Mutation.leaveStart(idempotencyKey: String): Leave!","+ Mutation.leaveUpdate(id: ID!, revision: Int): Leave!","+ Mutation.pausedRaise(input: PausedRaiseInput!, idempotencyKey: String): PausedEvent!","+ Mutation.purchaseStart(input: PurchaseStartInput!, idempotencyKey: String): Purchase!","+ Mutation.purchaseUpdate(id: ID!, input: PurchaseUpdateInput!, revision: Int): Purchase!","+ Mutation.purchaseVoteOppose(id: ID!, input: PurchaseVoteInput, comment: String, revision: Int, idempotencyKey: String): PurchaseVote!","+ Mutation.purchaseVoteSupport(id: ID!, input: PurchaseVoteInput, comment: String, revision: Int, idempotencyKey: String): PurchaseVote!","+ Mutation.soonRaise(input: SoonRaiseInput!, idempotencyKey: String): SoonEvent!","+ Mutation.vettingCheckPass(id: ID!, comment: String, revision: Int, idempotencyKey: String): VettingCheck!","+ Mutation.vettingStart(input: VettingStartInput!, idempotencyKey: String): Vetting!","+ Mutation.vettingUpdate(id: ID!, input: VettingUpdateInput!, revision: Int): Vetting!","+ type PausedContext","+ type PausedEvent","+ input PausedRaiseInput","+ type Purchase","+ type PurchaseConnection","+ type PurchaseEdge","+ type PurchaseEvent","+ input PurchaseFilter","+ enum PurchaseGroupBy","+ type PurchaseLines","+ input PurchaseLinesFilter","+ input PurchaseLinesInput","+ input PurchaseLinesOrder","+ input PurchaseLines_ListFilter","+ input PurchaseOrder","+ type PurchaseReportAvg","+ type PurchaseReportKey","+ type PurchaseReportMax","+ type PurchaseReportMin","+ type PurchaseReportRow","+ type PurchaseReportSum","+ input PurchaseStartInput","+ interface PurchaseTask","+ type PurchaseTaskConnection","+ type PurchaseTaskEdge","+ input PurchaseTaskFilter","+ input PurchaseTaskOrder","+ input PurchaseUpdateInput","+ type PurchaseVote","+ input PurchaseVoteInput","+ Query.chore(id: ID!): Chore","+ Query.choreList(where: ChoreFilter, orderBy: [ChoreOrder!], first: Int, after: String, last: Int, before: String): ChoreConnection!","+ Query.choreReport(where: ChoreFilter, groupBy: [ChoreGroupBy!], timezone: String): [ChoreReportRow!]!","+ Query.choreTasks(where: ChoreTaskFilter, orderBy: [ChoreTaskOrder!], assignee: String, first: Int, after: String, last: Int, before: String): ChoreTaskConnection!","+ Query.choreWorklist(where: ChoreTaskFilter, orderBy: [ChoreTaskOrder!], platform: String, first: Int, after: String, last: Int, before: String): ChoreTaskConnection!","+ Query.leave(id: ID!): Leave","+ Query.leaveList(where: LeaveFilter, orderBy: [LeaveOrder!], first: Int, after: String, last: Int, before: String): LeaveConnection!","+ Query.leaveReport(where: LeaveFilter, groupBy: [LeaveGroupBy!], timezone: String): [LeaveReportRow!]!","+ Query.leaveTasks(where: LeaveTaskFilter, orderBy: [LeaveTaskOrder!], assignee: String, first: Int, after: String, last: Int, before: String): LeaveTaskConnection!","+ Query.leaveWorklist(where: LeaveTaskFilter, orderBy: [LeaveTaskOrder!], platform: String, first: Int, after: String, last: Int, before: String): LeaveTaskConnection!","+ Query.purchase(id: ID!): Purchase","+ Query.purchaseList(where: PurchaseFilter, orderBy: [PurchaseOrder!], first: Int, after: String, last: Int, before: String): PurchaseConnection!","+ Query.purchaseReport(where: PurchaseFilter, groupBy: [PurchaseGroupBy!], timezone: String): [PurchaseReportRow!]!","+ Query.purchaseTasks(where: PurchaseTaskFilter, orderBy: [PurchaseTaskOrder!], assignee: String, first: Int, after: String, last: Int, before: String): PurchaseTaskConnection!","+ Query.purchaseWorklist(where: PurchaseTaskFilter, orderBy: [PurchaseTaskOrder!], platform: String, first: Int, after: String, last: Int, before: String): PurchaseTaskConnection!","+ Query.vetting(id: ID!): Vetting","+ Query.vettingList(where: VettingFilter, orderBy: [VettingOrder!], first: Int, after: String, last: Int, before: String): VettingConnection!","+ Query.vettingReport(where: VettingFilter, groupBy: [VettingGroupBy!], timezone: String): [VettingReportRow!]!","+ Query.vettingTasks(where: VettingTaskFilter, orderBy: [VettingTaskOrder!], assignee: String, first: Int, after: String, last: Int, before: String): VettingTaskConnection!","+ Query.vettingWorklist(where: VettingTaskFilter, orderBy: [VettingTaskOrder!], platform: String, first: Int, after: String, last: Int, before: String): VettingTaskConnection!","+ type SoonContext","+ type SoonEvent","+ input SoonRaiseInput","+ Subscription.auditedEvents(after: String): AuditedEvent!","+ Subscription.choreEvents(after: String, kinds: [EventKind!], where: ChoreFilter): ChoreEvent!","+ Subscription.deliveredEvents(after: String): DeliveredEvent!","+ Subscription.leaveEvents(after: String, kinds: [EventKind!], where: LeaveFilter): LeaveEvent!","+ Subscription.pausedEvents(after: String): PausedEvent!","+ Subscription.purchaseEvents(after: String, kinds: [EventKind!], where: PurchaseFilter): PurchaseEvent!","+ Subscription.soonEvents(after: String): SoonEvent!","+ Subscription.vettingEvents(after: String, kinds: [EventKind!], where: VettingFilter): VettingEvent!","+ type Vetting","+ type VettingCheck","+ type VettingConnection","+ type VettingEdge","+ type VettingEvent","+ input VettingFilter","+ enum VettingGroupBy","+ input VettingOrder","+ type VettingReportKey","+ type VettingReportMax","+ type VettingReportMin","+ type VettingReportRow","+ input VettingStartInput","+ interface VettingTask","+ type VettingTaskConnection","+ type VettingTaskEdge","+ input VettingTaskFilter","+ input VettingTaskOrder","+ input VettingUpdateInput"}'),
	(2, 'stored', '2027-01-04 18:29:07.166165+00', 'root', '{"process Purchase: version 2"}', '{}');


--
-- Data for Name: event; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.event OVERRIDING SYSTEM VALUE VALUES
	(1, '2027-01-04 18:29:05.945004+00', 453121118095364097, 0, 'INSTANCE_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"changes":{"item":{"before":null,"after":"Yacht"},"amount":{"before":null,"after":"900000"},"serial":{"before":null,"after":"9007199254740993"},"neededBy":{"before":null,"after":"2027-02-28"},"lines":{"before":null,"after":[{"what":"Größe \"XL\"\n","count":2}]},"terms":{"before":null,"after":"Net 30 days."},"quote":{"before":null,"after":{"id":"WXGWWPVYHKD6T6I6FFKUMBOXNY","name":"quote.pdf","contentType":"application/pdf","size":19}},"margin":{"before":null,"after":"0.125"}}}'),
	(2, '2027-01-04 18:29:05.945004+00', 453121118095364097, 0, 'ACTIVITY_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"activity":"Board"}'),
	(3, '2027-01-04 18:29:05.945004+00', 453121118095364097, 453121118122313729, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ann}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(4, '2027-01-04 18:29:05.945004+00', 453121118095364097, 453121118122346497, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(5, '2027-01-04 18:29:05.945004+00', 453121118095364097, 453121118122350593, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{cleo}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(6, '2027-01-04 18:29:06.104698+00', 453121118095364097, 453121118122350593, 'TASK_COMPLETED', 'Purchase', 'cleo', '{cleo}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote","action":"oppose","comment":"So be it."}'),
	(7, '2027-01-04 18:29:06.104698+00', 453121118095364097, 453121118122313729, 'TASK_WITHDRAWN', 'Purchase', 'cleo', '{ann}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(8, '2027-01-04 18:29:06.104698+00', 453121118095364097, 453121118122346497, 'TASK_WITHDRAWN', 'Purchase', 'cleo', '{ben}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(9, '2027-01-04 18:29:06.104698+00', 453121118095364097, 0, 'ACTIVITY_COMPLETED', 'Purchase', 'cleo', NULL, NULL, NULL, '{"activity":"Board","outcome":"lost","next":["end"]}'),
	(10, '2027-01-04 18:29:06.104698+00', 453121118095364097, 0, 'INSTANCE_COMPLETED', 'Purchase', 'cleo', NULL, NULL, NULL, '{}'),
	(11, '2027-01-04 18:29:06.171675+00', 453121118559586305, 0, 'INSTANCE_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"changes":{"item":{"before":null,"after":"Desk"},"amount":{"before":null,"after":"250.10"},"serial":{"before":null,"after":"9007199254740993"},"neededBy":{"before":null,"after":"2027-02-28"},"lines":{"before":null,"after":[{"what":"Größe \"XL\"\n","count":2}]},"terms":{"before":null,"after":"Net 30 days."},"quote":{"before":null,"after":{"id":"WXGWWPVYHKD6T6I6FFKUMBOXNY","name":"quote.pdf","contentType":"application/pdf","size":19}},"margin":{"before":null,"after":"0.125"}}}'),
	(12, '2027-01-04 18:29:06.171675+00', 453121118559586305, 0, 'ACTIVITY_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"activity":"Board"}'),
	(13, '2027-01-04 18:29:06.171675+00', 453121118559586305, 453121118606653441, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ann}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(14, '2027-01-04 18:29:06.171675+00', 453121118559586305, 453121118606692353, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(15, '2027-01-04 18:29:06.171675+00', 453121118559586305, 453121118606696449, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{cleo}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(16, '2027-01-04 18:29:06.270342+00', 453121118559586305, 453121118606653441, 'TASK_COMPLETED', 'Purchase', 'ann', '{ann}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote","action":"support","comment":"So be it."}'),
	(17, '2027-01-04 18:29:06.329552+00', 453121118559586305, 453121118606696449, 'TASK_COMPLETED', 'Purchase', 'cleo', '{cleo}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote","action":"support","comment":"So be it."}'),
	(18, '2027-01-04 18:29:06.329552+00', 453121118559586305, 453121118606692353, 'TASK_WITHDRAWN', 'Purchase', 'cleo', '{ben}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(19, '2027-01-04 18:29:06.329552+00', 453121118559586305, 0, 'ACTIVITY_COMPLETED', 'Purchase', 'cleo', NULL, NULL, NULL, '{"activity":"Board","outcome":"carried","next":["Vet","Pay"]}'),
	(20, '2027-01-04 18:29:06.329552+00', 453121118559586305, 0, 'ACTIVITY_STARTED', 'Purchase', 'cleo', NULL, NULL, NULL, '{"activity":"Vet"}'),
	(21, '2027-01-04 18:29:06.329552+00', 453121118559586305, 0, 'ACTIVITY_STARTED', 'Purchase', 'cleo', NULL, NULL, NULL, '{"activity":"Pay"}'),
	(22, '2027-01-04 18:29:06.329552+00', 453121118883119105, 0, 'INSTANCE_STARTED', 'Vetting', 'cleo', NULL, NULL, NULL, '{"changes":{"supplier":{"before":null,"after":"Desk"}}}'),
	(23, '2027-01-04 18:29:06.329552+00', 453121118883119105, 0, 'ACTIVITY_STARTED', 'Vetting', 'cleo', NULL, NULL, NULL, '{"activity":"Look"}'),
	(24, '2027-01-04 18:29:06.329552+00', 453121118883119105, 453121118883258369, 'TASK_CREATED', 'Vetting', 'cleo', NULL, '{ann}', NULL, '{"activity":"Look","clientEvent":"Check"}'),
	(25, '2027-01-04 18:29:06.383589+00', 453121118883119105, 453121118883258369, 'TASK_COMPLETED', 'Vetting', 'ann', '{ann}', NULL, NULL, '{"activity":"Look","clientEvent":"Check","action":"pass"}'),
	(26, '2027-01-04 18:29:06.383589+00', 453121118883119105, 453121118993678337, 'TASK_CREATED', 'Vetting', 'ann', NULL, '{ben}', NULL, '{"activity":"Look","clientEvent":"Check"}'),
	(27, '2027-01-04 18:29:06.403677+00', 453121119034726401, 0, 'INSTANCE_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"changes":{"item":{"before":null,"after":"Chair"},"amount":{"before":null,"after":"99.99"},"serial":{"before":null,"after":"9007199254740993"},"neededBy":{"before":null,"after":"2027-02-28"},"lines":{"before":null,"after":[{"what":"Größe \"XL\"\n","count":2}]},"terms":{"before":null,"after":"Net 30 days."},"quote":{"before":null,"after":{"id":"WXGWWPVYHKD6T6I6FFKUMBOXNY","name":"quote.pdf","contentType":"application/pdf","size":19}},"margin":{"before":null,"after":"0.125"}}}'),
	(28, '2027-01-04 18:29:06.403677+00', 453121119034726401, 0, 'ACTIVITY_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"activity":"Board"}'),
	(29, '2027-01-04 18:29:06.403677+00', 453121119034726401, 453121119049304065, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ann}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(30, '2027-01-04 18:29:06.403677+00', 453121119034726401, 453121119049326593, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(31, '2027-01-04 18:29:06.403677+00', 453121119034726401, 453121119049330689, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{cleo}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(32, '2027-01-04 18:29:06.448567+00', 453121119034726401, 453121119049304065, 'TASK_COMPLETED', 'Purchase', 'ann', '{ann}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote","action":"support","comment":"So be it."}'),
	(33, '2027-01-04 18:29:06.484819+00', 453121119034726401, 453121119049326593, 'TASK_UPDATED', 'Purchase', 'ben', '{ben}', '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote","how":"saved"}'),
	(34, '2027-01-04 18:29:07.471212+00', 453121121221038081, 0, 'INSTANCE_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"changes":{"item":{"before":null,"after":"Table"},"amount":{"before":null,"after":"410"},"serial":{"before":null,"after":"9007199254740993"},"neededBy":{"before":null,"after":"2027-02-28"},"lines":{"before":null,"after":[{"what":"Größe \"XL\"\n","count":2}]},"terms":{"before":null,"after":"Net 30 days."},"quote":{"before":null,"after":{"id":"WXGWWPVYHKD6T6I6FFKUMBOXNY","name":"quote.pdf","contentType":"application/pdf","size":19}},"margin":{"before":null,"after":"0.125"}}}'),
	(35, '2027-01-04 18:29:07.471212+00', 453121121221038081, 0, 'ACTIVITY_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"activity":"Board"}'),
	(36, '2027-01-04 18:29:07.471212+00', 453121121221038081, 453121121288538113, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ann}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(37, '2027-01-04 18:29:07.471212+00', 453121121221038081, 453121121288562689, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(38, '2027-01-04 18:29:07.471212+00', 453121121221038081, 453121121288566785, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{cleo}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(39, '2027-01-04 18:29:07.602754+00', 453121121221038081, 453121121288566785, 'TASK_COMPLETED', 'Purchase', 'cleo', '{cleo}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote","action":"support","comment":"So be it."}'),
	(50, '2027-01-04 18:29:08.010015+00', 453121122324502529, 0, 'INSTANCE_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"changes":{"item":{"before":null,"after":"Pens"},"amount":{"before":null,"after":"5"}}}'),
	(51, '2027-01-04 18:29:08.010015+00', 453121122324502529, 0, 'ACTIVITY_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"activity":"Board"}'),
	(52, '2027-01-04 18:29:08.010015+00', 453121122324502529, 453121122325123073, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ann}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(53, '2027-01-04 18:29:08.010015+00', 453121122324502529, 453121122325164033, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(54, '2027-01-04 18:29:08.010015+00', 453121122324502529, 453121122325168129, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{cleo}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(55, '2027-01-04 18:29:08.068622+00', 453121122324502529, 453121122325168129, 'TASK_COMPLETED', 'Purchase', 'cleo', '{cleo}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote","action":"oppose","comment":"So be it."}'),
	(56, '2027-01-04 18:29:08.068622+00', 453121122324502529, 453121122325123073, 'TASK_WITHDRAWN', 'Purchase', 'cleo', '{ann}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(57, '2027-01-04 18:29:08.068622+00', 453121122324502529, 453121122325164033, 'TASK_WITHDRAWN', 'Purchase', 'cleo', '{ben}', NULL, NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(58, '2027-01-04 18:29:08.068622+00', 453121122324502529, 0, 'ACTIVITY_COMPLETED', 'Purchase', 'cleo', NULL, NULL, NULL, '{"activity":"Board","outcome":"lost","next":["end"]}'),
	(59, '2027-01-04 18:29:08.068622+00', 453121122324502529, 0, 'INSTANCE_COMPLETED', 'Purchase', 'cleo', NULL, NULL, NULL, '{}'),
	(60, '2027-01-04 18:29:08.154768+00', 453121122620958721, 0, 'INSTANCE_STARTED', 'Leave', 'ada', NULL, NULL, NULL, '{}'),
	(61, '2027-01-04 18:29:08.154768+00', 453121122620958721, 0, 'ACTIVITY_STARTED', 'Leave', 'ada', NULL, NULL, NULL, '{"activity":"Approve"}'),
	(62, '2027-01-04 18:29:08.154768+00', 453121122620958721, 0, 'INSTANCE_FAILED', 'Leave', 'ada', NULL, NULL, NULL, '{"message":"the destination ${originator.manager} is empty","activity":"Approve","event":"Grant"}'),
	(63, '2027-01-04 18:29:08.192416+00', 453121122698061825, 0, 'INSTANCE_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"changes":{"kind":{"before":null,"after":"timer"}}}'),
	(64, '2027-01-04 18:29:08.192416+00', 453121122698061825, 0, 'ACTIVITY_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Pick"}'),
	(65, '2027-01-04 18:29:08.192416+00', 453121122698061825, 0, 'ACTIVITY_COMPLETED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Pick","next":["Sleep"]}'),
	(66, '2027-01-04 18:29:08.192416+00', 453121122698061825, 0, 'ACTIVITY_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Sleep"}'),
	(67, '2027-01-04 18:29:08.249636+00', 453121122815250433, 0, 'INSTANCE_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"changes":{"kind":{"before":null,"after":"escalation"}}}'),
	(68, '2027-01-04 18:29:08.249636+00', 453121122815250433, 0, 'ACTIVITY_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Pick"}'),
	(69, '2027-01-04 18:29:08.249636+00', 453121122815250433, 0, 'ACTIVITY_COMPLETED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Pick","next":["Ignore"]}'),
	(70, '2027-01-04 18:29:08.249636+00', 453121122815250433, 0, 'ACTIVITY_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Ignore"}'),
	(71, '2027-01-04 18:29:08.249636+00', 453121122815250433, 453121122815635457, 'TASK_CREATED', 'Chore', 'ada', NULL, '{root}', NULL, '{"activity":"Ignore","clientEvent":"Answer"}'),
	(72, '2027-01-04 18:29:08.275005+00', 453121122867206145, 0, 'INSTANCE_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"changes":{"kind":{"before":null,"after":"request"}}}'),
	(73, '2027-01-04 18:29:08.275005+00', 453121122867206145, 0, 'ACTIVITY_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Pick"}'),
	(74, '2027-01-04 18:29:08.275005+00', 453121122867206145, 0, 'ACTIVITY_COMPLETED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Pick","next":["Book"]}'),
	(75, '2027-01-04 18:29:08.275005+00', 453121122867206145, 0, 'ACTIVITY_STARTED', 'Chore', 'ada', NULL, NULL, NULL, '{"activity":"Book"}'),
	(76, '2027-01-04 18:29:08.293564+00', 0, 0, 'CUSTOM', 'event:Audited', 'root', NULL, NULL, NULL, '{}'),
	(40, '2027-01-04 18:29:07.806722+00', 453121121221038081, 453121121288538113, 'TASK_REASSIGNED', 'Purchase', 'ann', '{ann}', '{ann,dan}', NULL, '{"activity":"Board","clientEvent":"Vote","how":"delegated","to":"dan"}'),
	(41, '2027-01-04 18:29:07.905742+00', 453121122110945281, 0, 'INSTANCE_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"changes":{"item":{"before":null,"after":"Shelf"},"amount":{"before":null,"after":"75"},"serial":{"before":null,"after":"9007199254740993"},"neededBy":{"before":null,"after":"2027-02-28"},"lines":{"before":null,"after":[{"what":"Größe \"XL\"\n","count":2}]},"terms":{"before":null,"after":"Net 30 days."},"quote":{"before":null,"after":{"id":"WXGWWPVYHKD6T6I6FFKUMBOXNY","name":"quote.pdf","contentType":"application/pdf","size":19}},"margin":{"before":null,"after":"0.125"}}}'),
	(42, '2027-01-04 18:29:07.905742+00', 453121122110945281, 0, 'ACTIVITY_STARTED', 'Purchase', 'ada', NULL, NULL, NULL, '{"activity":"Board"}'),
	(43, '2027-01-04 18:29:07.905742+00', 453121122110945281, 453121122113306625, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ann}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(44, '2027-01-04 18:29:07.905742+00', 453121122110945281, 453121122113318913, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{ben}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(45, '2027-01-04 18:29:07.905742+00', 453121122110945281, 453121122113323009, 'TASK_CREATED', 'Purchase', 'ada', NULL, '{cleo}', NULL, '{"activity":"Board","clientEvent":"Vote"}'),
	(46, '2027-01-04 18:29:07.950516+00', 453121122110945281, 0, 'INSTANCE_SUSPENDED', 'Purchase', 'root', NULL, NULL, NULL, '{}'),
	(47, '2027-01-04 18:29:07.950516+00', 453121122110945281, 453121122113306625, 'TASK_REFRESHED', 'Purchase', 'root', '{ann}', NULL, NULL, '{}'),
	(48, '2027-01-04 18:29:07.950516+00', 453121122110945281, 453121122113318913, 'TASK_REFRESHED', 'Purchase', 'root', '{ben}', NULL, NULL, '{}'),
	(49, '2027-01-04 18:29:07.950516+00', 453121122110945281, 453121122113323009, 'TASK_REFRESHED', 'Purchase', 'root', '{cleo}', NULL, NULL, '{}');


--
-- Data for Name: file; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.file VALUES
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 'ada', 'quote.pdf', 'application/pdf', 19, false);


--
-- Data for Name: file_chunk; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.file_chunk VALUES
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 0, '\x255044462d312e370a00ff20612071756f7465');


--
-- Data for Name: file_link; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.file_link VALUES
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 453121118095364097, '', 'quote', 'Purchase'),
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 453121118559586305, '', 'quote', 'Purchase'),
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 453121119034726401, '', 'quote', 'Purchase'),
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 453121121221038081, '', 'quote', 'Purchase'),
	('WXGWWPVYHKD6T6I6FFKUMBOXNY', 453121122110945281, '', 'quote', 'Purchase');


--
-- Data for Name: former_version; Type: TABLE DATA; Schema: routeslip; Owner: -
--



--
-- Data for Name: head; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.head VALUES
	(true, 7, 7, 0, 0, 'eaeb35c1-2976-4978-916d-69edaf3d8b34', '{}');


--
-- Data for Name: holding; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.holding VALUES
	('event', 'Delivered', 'stored'),
	('setting', 'taxRate', 'stored'),
	('module', 'stored/tax.js', 'stored'),
	('schedule', 'Soon', 'stored'),
	('schedule', 'Paused', 'stored'),
	('policy', 'OnSchedule', 'stored'),
	('event', 'Audited', 'stored'),
	('policy', 'Waiting', 'stored'),
	('policy', 'Refused', 'stored'),
	('process', 'Purchase', 'stored'),
	('process', 'Vetting', 'stored'),
	('process', 'Leave', 'stored'),
	('process', 'Chore', 'stored');


--
-- Data for Name: idempotency; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.idempotency VALUES
	('ada', 'pens', 'de2f096020f85f4cdcec8c41678d6bbf61a85165617dcd4d38ed4ab179feaa7b', 453121122324502529, 0);


--
-- Data for Name: identity; Type: TABLE DATA; Schema: routeslip; Owner: -
--



--
-- Data for Name: index_chore_12dc78e7fb40; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.index_chore_12dc78e7fb40 VALUES
	(453121122698061825, 1, 'ACTIVE'),
	(453121122815250433, 1, 'ACTIVE'),
	(453121122867206145, 1, 'ACTIVE');


--
-- Data for Name: index_leave_fc6e4a408d56; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.index_leave_fc6e4a408d56 VALUES
	(453121122620958721, 1, 'ERROR');


--
-- Data for Name: index_purchase_5b5e9c65b400; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.index_purchase_5b5e9c65b400 VALUES
	(453121118095364097, 1, 'COMPLETED', 900000),
	(453121118559586305, 1, 'ACTIVE', 250.10),
	(453121119034726401, 1, 'ACTIVE', 99.99),
	(453121121221038081, 2, 'ACTIVE', 410),
	(453121122110945281, 2, 'SUSPENDED', 75),
	(453121122324502529, 2, 'COMPLETED', 5);


--
-- Data for Name: index_vetting_6425fb87bc83; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.index_vetting_6425fb87bc83 VALUES
	(453121118883119105, 1, 'ACTIVE');


--
-- Data for Name: instance; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.instance VALUES
	(453121118095364097, 1, 0, '2027-01-04 18:29:06.104698+00', 1, false, 'Purchase', 'COMPLETED', 'ada', 'Yacht for Ada', '{"item": "Yacht", "lines": [{"what": "Größe \"XL\"\n", "count": 2}], "quote": {"id": "WXGWWPVYHKD6T6I6FFKUMBOXNY", "name": "quote.pdf", "size": 19, "contentType": "application/pdf"}, "terms": null, "amount": "900000", "margin": "0.125", "serial": "9007199254740993", "neededBy": "2027-02-28"}', '{"lastId":2,"actors":{"Board":["cleo"]},"actor":"cleo"}', NULL),
	(453121121221038081, 2, 0, NULL, 2, false, 'Purchase', 'ACTIVE', 'ada', 'Table for Ada', '{"item": "Table", "lines": [{"what": "Größe \"XL\"\n", "count": 2}], "quote": {"id": "WXGWWPVYHKD6T6I6FFKUMBOXNY", "name": "quote.pdf", "size": 19, "contentType": "application/pdf"}, "terms": null, "amount": "410", "margin": "0.125", "serial": "9007199254740993", "neededBy": "2027-02-28"}', '{"branches":[{"id":1,"activity":"Board","round":{"open":true,"slots":3,"weight":4,"live":2,"votes":{"support":1},"weights":{"support":2},"voters":["cleo"],"last":"support","overlaps":true}}],"lastId":2,"actor":"cleo","timers":[{"at":"2127-01-04T18:29:07.471212Z","branch":1}],"alarm":"2127-01-04T18:29:07.471212Z"}', NULL),
	(453121118559586305, 2, 0, NULL, 1, false, 'Purchase', 'ACTIVE', 'ada', 'Desk for Ada', '{"item": "Desk", "lines": [{"what": "Größe \"XL\"\n", "count": 2}], "quote": {"id": "WXGWWPVYHKD6T6I6FFKUMBOXNY", "name": "quote.pdf", "size": 19, "contentType": "application/pdf"}, "terms": null, "amount": "250.10", "margin": "0.125", "serial": "9007199254740993", "neededBy": "2027-02-28"}', '{"branches":[{"id":3,"activity":"Vet","wait":{"id":453121118883119105,"name":"Vetting","child":true}},{"id":4,"activity":"Pay","wait":{"id":453121118883176449,"name":"Transfer"}}],"lastId":4,"actors":{"Board":["ann","cleo"]},"actor":"cleo","alarm":"2127-01-04T18:29:06.171675Z"}', NULL),
	(453121118883119105, 1, 0, NULL, 1, false, 'Vetting', 'ACTIVE', 'ada', 'Vetting cief871k3001', '{"supplier": "Desk"}', '{"branches":[{"id":1,"activity":"Look","round":{"open":true,"slots":2,"weight":2,"live":1,"votes":{"pass":1},"weights":{"pass":1},"voters":["ann"],"last":"pass"}}],"lastId":1,"actor":"ann","parent":{"instance":453121118559586305,"depth":1,"waits":true}}', NULL),
	(453121119034726401, 2, 0, NULL, 1, false, 'Purchase', 'ACTIVE', 'ada', 'Chair for Ada', '{"item": "Chair", "lines": [{"what": "Größe \"XL\"\n", "count": 2}], "quote": {"id": "WXGWWPVYHKD6T6I6FFKUMBOXNY", "name": "quote.pdf", "size": 19, "contentType": "application/pdf"}, "terms": null, "amount": "99.99", "margin": "0.125", "serial": "9007199254740993", "neededBy": "2027-02-28"}', '{"branches":[{"id":1,"activity":"Board","round":{"open":true,"slots":3,"weight":4,"live":2,"votes":{"support":1},"weights":{"support":1},"voters":["ann"],"last":"support"}}],"lastId":2,"actor":"ann","timers":[{"at":"2127-01-04T18:29:06.403677Z","branch":1}],"alarm":"2127-01-04T18:29:06.403677Z"}', NULL),
	(453121122110945281, 1, 0, NULL, 2, false, 'Purchase', 'SUSPENDED', 'ada', 'Shelf for Ada', '{"item": "Shelf", "lines": [{"what": "Größe \"XL\"\n", "count": 2}], "quote": {"id": "WXGWWPVYHKD6T6I6FFKUMBOXNY", "name": "quote.pdf", "size": 19, "contentType": "application/pdf"}, "terms": null, "amount": "75", "margin": "0.125", "serial": "9007199254740993", "neededBy": "2027-02-28"}', '{"branches":[{"id":1,"activity":"Board","round":{"open":true,"slots":3,"weight":4,"live":3}}],"lastId":2,"timers":[{"at":"2127-01-04T18:29:07.905742Z","branch":1}],"alarm":"2127-01-04T18:29:07.905742Z","suspended":true}', NULL),
	(453121122324502529, 1, 0, '2027-01-04 18:29:08.068622+00', 2, false, 'Purchase', 'COMPLETED', 'ada', 'Pens for Ada', '{"item": "Pens", "amount": "5"}', '{"lastId":2,"actors":{"Board":["cleo"]},"actor":"cleo"}', NULL),
	(453121122620958721, 0, 0, NULL, 1, false, 'Leave', 'ERROR', 'ada', 'Leave cief8ah0oq01', '{}', '{"branches":[{"id":1,"activity":"Approve","failure":{"message":"the destination ${originator.manager} is empty","activity":"Approve","event":"Grant"}}],"lastId":1}', '[{"message":"the destination ${originator.manager} is empty","activity":"Approve","event":"Grant"}]'),
	(453121122698061825, 0, 0, NULL, 1, false, 'Chore', 'ACTIVE', 'ada', 'Chore cief8aja9q01', '{"kind": "timer"}', '{"branches":[{"id":2,"activity":"Sleep","wait":{"id":453121122698283009,"name":"wait","until":"2027-01-04T18:29:53.192416Z"}}],"lastId":2,"alarm":"2027-01-04T18:29:53.192416Z"}', NULL),
	(453121122815250433, 0, 0, NULL, 1, false, 'Chore', 'ACTIVE', 'ada', 'Chore cief8amq2401', '{"kind": "escalation"}', '{"branches":[{"id":2,"activity":"Ignore","round":{"open":true,"slots":1,"weight":1,"live":1}}],"lastId":3,"timers":[{"at":"2027-01-04T18:29:53.249636Z","branch":2}],"alarm":"2027-01-04T18:29:53.249636Z"}', NULL),
	(453121122867206145, 0, 0, NULL, 1, false, 'Chore', 'ACTIVE', 'ada', 'Chore cief8aobjm01', '{"kind": "request"}', '{"branches":[{"id":2,"activity":"Book","event":1,"wait":{"id":453121122867476481,"name":"http"}}],"lastId":2}', NULL);


--
-- Data for Name: large_value; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.large_value VALUES
	(453121118095364097, 'terms', '"Net 30 days."'),
	(453121118559586305, 'terms', '"Net 30 days."'),
	(453121119034726401, 'terms', '"Net 30 days."'),
	(453121121221038081, 'terms', '"Net 30 days."'),
	(453121122110945281, 'terms', '"Net 30 days."');


--
-- Data for Name: listener; Type: TABLE DATA; Schema: routeslip; Owner: -
--



--
-- Data for Name: listing; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.listing VALUES
	('stored', 'purchase.yaml', '{"ada": {"name": "Ada", "email": "ada@example.com"}, "ann": {"groups": ["board"]}, "ben": {"groups": ["board"]}, "dan": {}, "cleo": {"email": "cleo@example.com", "groups": ["board"]}}', DEFAULT);


--
-- Data for Name: litter; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.litter OVERRIDING SYSTEM VALUE VALUES
	(1, 'WXGWWPVYHKD6T6I6FFKUMBOXNY', false, '2027-01-05 18:29:05.90755+00');


--
-- Data for Name: mail_subscription; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.mail_subscription VALUES
	(453121117648187393, 'ada', 'Purchase', '{INSTANCE_COMPLETED}', '', '', '00:00:00', 76, NULL, '');


--
-- Data for Name: migration; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.migration VALUES
	(1, 0, true, '2027-01-04 18:28:49.610362'),
	(2, 1, true, '2027-01-04 18:28:49.723467'),
	(3, 2, true, '2027-01-04 18:28:50.357162'),
	(4, 3, true, '2027-01-04 18:28:50.417445'),
	(5, 4, true, '2027-01-04 18:28:50.474176'),
	(6, 5, true, '2027-01-04 18:28:50.618209'),
	(7, 6, true, '2027-01-04 18:28:50.718221'),
	(8, 7, true, '2027-01-04 18:28:50.839676'),
	(9, 8, true, '2027-01-04 18:28:50.888657'),
	(10, 9, true, '2027-01-04 18:28:50.904976'),
	(11, 10, true, '2027-01-04 18:28:50.958241'),
	(12, 11, true, '2027-01-04 18:28:51.001925'),
	(13, 12, true, '2027-01-04 18:28:51.036354'),
	(14, 13, true, '2027-01-04 18:28:51.053943'),
	(15, 14, true, '2027-01-04 18:28:51.09444'),
	(16, 15, true, '2027-01-04 18:28:51.158171');


--
-- Data for Name: open_chore_12dc78e7fb40; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.open_chore_12dc78e7fb40 VALUES
	(453121122815635457, 453121122815250433, NULL, 1, 0, 'root', NULL, 'Answer', 'AVAILABLE', NULL, '["root"]', 'Chore cief8amq2401', 'Ignore', '["web"]');


--
-- Data for Name: open_leave_fc6e4a408d56; Type: TABLE DATA; Schema: routeslip; Owner: -
--



--
-- Data for Name: open_purchase_5b5e9c65b400; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.open_purchase_5b5e9c65b400 VALUES
	(453121119049330689, 453121119034726401, '2127-01-04 18:29:06.403677+00', 1, 0, 'cleo', NULL, 'Vote', 99.99, 'AVAILABLE', NULL, '["cleo"]', 'Chair for Ada', 'Board', '["web"]'),
	(453121119049326593, 453121119034726401, '2127-01-04 18:29:06.403677+00', 1, 0, 'ben', NULL, 'Vote', 99.99, 'OPEN', 'ben', '["ben"]', 'Chair for Ada', 'Board', '["web"]'),
	(453121121288562689, 453121121221038081, '2127-01-04 18:29:07.471212+00', 2, 0, 'ben', NULL, 'Vote', 410, 'AVAILABLE', NULL, '["ben"]', 'Table for Ada', 'Board', '["web"]'),
	(453121121288538113, 453121121221038081, '2127-01-04 18:29:07.471212+00', 2, 0, 'ann', NULL, 'Vote', 410, 'AVAILABLE', NULL, '["ann","dan"]', 'Table for Ada', 'Board', '["web"]'),
	(453121121288538113, 453121121221038081, '2127-01-04 18:29:07.471212+00', 2, 0, 'dan', NULL, 'Vote', 410, 'AVAILABLE', NULL, '["ann","dan"]', 'Table for Ada', 'Board', '["web"]');


--
-- Data for Name: open_vetting_6425fb87bc83; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.open_vetting_6425fb87bc83 VALUES
	(453121118993678337, 453121118883119105, NULL, 1, 0, 'ben', NULL, 'Check', 'AVAILABLE', NULL, '["ben"]', 'Vetting cief871k3001', 'Look', '["web"]');


--
-- Data for Name: pending; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.pending OVERRIDING SYSTEM VALUE VALUES
	(3, 'policy:Waiting', '2027-01-04 18:29:09.598309+00', 0, 0, -453121123176525825, 0);


--
-- Data for Name: policy_run; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.policy_run VALUES
	(-453121123026843649, 2, 'policy:Refused', 0, true, '{}', '{"branches":[{"id":2,"activity":"do","failure":{"message":"the server answered 403 Forbidden","activity":"do","event":"http"},"sent":453121123026900993}],"lastId":2,"actor":"root","trigger":{"cursor":"e24","kind":"CUSTOM","at":"2027-01-04T18:29:08.293564Z","subject":"event:Audited","actor":"root","data":{},"failures":1,"lastError":"the server answered 403 Forbidden","steps":[{"like":"http http","digest":"720ce3dc40f569dc"},{"like":"start Chore","digest":"c6da5f9f7b247ee1"}]}}'),
	(-453121123176525825, 2, 'policy:Waiting', 0, false, '{}', '{"branches":[{"id":2,"activity":"do","wait":{"id":0,"name":"retry","until":"2027-01-04T18:29:09.598309Z","again":true},"sent":453121123191369729}],"lastId":2,"actor":"root","alarm":"2027-01-04T18:29:09.598309Z","trigger":{"cursor":"e24","kind":"CUSTOM","at":"2027-01-04T18:29:08.293564Z","subject":"event:Audited","actor":"root","data":{},"failures":1,"lastError":"the server answered 503 Service Unavailable","steps":[{"like":"http http","digest":"80dec7684fd8204a"},{"like":"start Chore","digest":"78be81628b87d4e3"}]}}');


--
-- Data for Name: post; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.post VALUES
	(true, '\xd998427c0c8ef2a6efdb518874765cc380975b7281d4700b42da8399e0a07193', 76);


--
-- Data for Name: process; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.process VALUES
	('Vetting', '[]'),
	('Leave', '[]'),
	('Chore', '[]'),
	('Purchase', '[]');


--
-- Data for Name: process_version; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.process_version VALUES
	('Purchase', 1, '{? "process": "Purchase",? "folio": "${data.item} for ${originator.name}",? "data": {? "item": {? "type": "String",? "required": true},? "amount": {? "type": "Decimal",? "required": true,? "indexed": true},? "serial": "Long",? "neededBy": "Date",? "lines": {? "type": "Object",? "list": true,? "fields": {? "what": "String",? "count": "Int"}},? "terms": {? "type": "String",? "onDemand": true},? "quote": "File",? "margin": {? "type": "Decimal",? "visibleTo": ["group:board"]},? "tax": "Decimal",? "route": "String"},? "activities": {? "Board": {? "destinations": ["group:board",{? "to": "cleo",? "weight": 2}],? "slots": "all",? "data": {? "reason": "String"},? "events": [{? "client": "Vote",? "actions": ["support","oppose"],? "due": "P100Y",? "notify": true}],? "outcomes": {? "carried": "weights.support > 2",? "lost": "weights.oppose >= 2"},? "escalations": [{? "after": "P100Y",? "outcome": "lost"}],? "lines": [{? "outcome": "carried",? "to": ["Vet","Pay"]},{? "outcome": "lost",? "to": "end"}]},? "Vet": {? "events": [{? "subprocess": {? "process": "Vetting",? "with": {? "supplier": "${data.item}"}}}],? "lines": [{? "to": "Close"}]},? "Pay": {? "events": [{? "async": "Transfer",? "by": ["ada"]},{? "wait": {? "event": "Delivered",? "match": {? "item": "${data.item}"}}}],? "lines": [{? "to": "Close"}]},? "Close": {? "join": "all",? "events": [{? "script": "data.tax = require(\"./tax\")(data.amount, settings.taxRate)",? "edit": ["tax"]},{? "set": {? "route": "first, ${size(data.terms)} letters"}}]}}}
---
? "tax.js"
: "module.exports = (amount, rate) => decimal(amount).mul(rate).round(2);\n"', true, false),
	('Vetting', 1, '{? "process": "Vetting",? "data": {? "supplier": "String"},? "activities": {? "Look": {? "destinations": ["ann","ben"],? "slots": "all",? "order": "serial",? "events": [{? "client": "Check",? "actions": ["pass"]}]}}}', true, false),
	('Leave', 1, '{? "process": "Leave",? "activities": {? "Approve": {? "destinations": ["${originator.manager}"],? "events": [{? "client": "Grant",? "actions": ["grant"]}]}}}', true, false),
	('Chore', 1, '{? "process": "Chore",? "data": {? "kind": {? "type": "String",? "required": true},? "result": "String"},? "activities": {? "Pick": {? "lines": [{? "when": "data.kind == \"timer\"",? "to": "Sleep"},{? "when": "data.kind == \"escalation\"",? "to": "Ignore"},{? "when": "data.kind == \"request\"",? "to": "Book"},{? "to": "end"}]},? "Sleep": {? "events": [{? "wait": "45s"},{? "set": {? "result": "woke"}}]},? "Ignore": {? "destinations": ["root"],? "events": [{? "client": "Answer",? "actions": ["done"]}],? "escalations": [{? "after": "45s",? "outcome": "done",? "do": [{? "set": {? "result": "escalated"}}]}]},? "Book": {? "events": [{? "email": {? "to": "books@example.com",? "subject": "Booking"}},{? "http": {? "url": "${secrets.ledger}/busy",? "retry": 1000,? "into": {? "result": "entry"}}}]}}}', true, false),
	('Purchase', 2, '{? "process": "Purchase",? "folio": "${data.item} for ${originator.name}",? "data": {? "item": {? "type": "String",? "required": true},? "amount": {? "type": "Decimal",? "required": true,? "indexed": true},? "serial": "Long",? "neededBy": "Date",? "lines": {? "type": "Object",? "list": true,? "fields": {? "what": "String",? "count": "Int"}},? "terms": {? "type": "String",? "onDemand": true},? "quote": "File",? "margin": {? "type": "Decimal",? "visibleTo": ["group:board"]},? "tax": "Decimal",? "route": "String"},? "activities": {? "Board": {? "destinations": ["group:board",{? "to": "cleo",? "weight": 2}],? "slots": "all",? "data": {? "reason": "String"},? "events": [{? "client": "Vote",? "actions": ["support","oppose"],? "due": "P100Y",? "notify": true}],? "outcomes": {? "carried": "weights.support > 2",? "lost": "weights.oppose >= 2"},? "escalations": [{? "after": "P100Y",? "outcome": "lost"}],? "lines": [{? "outcome": "carried",? "to": ["Vet","Pay"]},{? "outcome": "lost",? "to": "end"}]},? "Vet": {? "events": [{? "subprocess": {? "process": "Vetting",? "with": {? "supplier": "${data.item}"}}}],? "lines": [{? "to": "Close"}]},? "Pay": {? "events": [{? "async": "Transfer",? "by": ["ada"]},{? "wait": {? "event": "Delivered",? "match": {? "item": "${data.item}"}}}],? "lines": [{? "to": "Close"}]},? "Close": {? "join": "all",? "events": [{? "script": "data.tax = require(\"./tax\")(data.amount, settings.taxRate)",? "edit": ["tax"]},{? "set": {? "route": "second, ${size(data.terms)} letters"}}]}}}
---
? "tax.js"
: "module.exports = (amount, rate) => decimal(amount).mul(rate).round(2);\n"', true, false);


--
-- Data for Name: report_view; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.report_view VALUES
	('worklist', '', '{}', 'e7d32ce4fe83f1c38c411cbd69c2ff9ec475fcfcdb2607f83b9298d392d439c3'),
	('tasks', '', '{}', '86afa0d7fd270b940d1a0830f5e91584b9f241e1900fea16ecd88386b32afeee'),
	('events', '', '{}', 'cda13fd4135a93bca0659d0f22753c31a5e42cb9fcdc0324852e375cd053aadc'),
	('chore', 'Chore', '{"kind": "kind", "result": "result"}', '95dce028ae4ddf6cd6b6701b954adba717ebb5426c219e1d97fa3268febfe5be'),
	('leave', 'Leave', '{}', '08b056bf6fefae0f69dbdcbbff2a7616f8dbe3e015c71a1050aa168bbb5cbc44'),
	('purchase', 'Purchase', '{"tax": "tax", "item": "item", "route": "route", "terms": "terms", "amount": "amount", "serial": "serial", "neededBy": "needed_by"}', 'b94a1fbcfeaa1af80ecfd8fd2c4a5753010f75788fa5e445531b7252ef45307c'),
	('vetting', 'Vetting', '{"supplier": "supplier"}', 'f39e3c560ea4bb02e7905e3269e4d658ac666ed45baf5460feebe84664ec3fe2');


--
-- Data for Name: river_job; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.river_job VALUES
	(1, 'completed', 1, 1, '2027-01-04 18:28:52.634181+00', '2027-01-04 18:28:52.592905+00', '2027-01-04 18:28:52.849495+00', '2027-01-04 18:28:52.592235+00', 1, '{}', '{vm_2027_01_04T18_28_52_102745}', NULL, 'sweep', '{"periodic": true}', 'sweep', '{}', NULL, NULL),
	(2, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.018175+00', NULL, '2027-01-04 18:29:06.018175+00', 1, '{"notice": {"id": 453121118122323969, "to": ["ann"], "task": 453121118122313729}, "instance": 453121118095364097}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(3, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.018175+00', NULL, '2027-01-04 18:29:06.018175+00', 1, '{"notice": {"id": 453121118122348545, "to": ["ben"], "task": 453121118122346497}, "instance": 453121118095364097}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(4, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.018175+00', NULL, '2027-01-04 18:29:06.018175+00', 1, '{"notice": {"id": 453121118122352641, "to": ["cleo"], "task": 453121118122350593}, "instance": 453121118095364097}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(5, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.018175+00', NULL, '2127-01-04 18:29:05.945004+00', 1, '{"at": "2127-01-04T18:29:05.945004Z", "instance": 453121118095364097}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(6, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.224781+00', NULL, '2027-01-04 18:29:06.224781+00', 1, '{"notice": {"id": 453121118606665729, "to": ["ann"], "task": 453121118606653441}, "instance": 453121118559586305}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(7, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.224781+00', NULL, '2027-01-04 18:29:06.224781+00', 1, '{"notice": {"id": 453121118606694401, "to": ["ben"], "task": 453121118606692353}, "instance": 453121118559586305}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(8, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.224781+00', NULL, '2027-01-04 18:29:06.224781+00', 1, '{"notice": {"id": 453121118606698497, "to": ["cleo"], "task": 453121118606696449}, "instance": 453121118559586305}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(9, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.224781+00', NULL, '2127-01-04 18:29:06.171675+00', 1, '{"at": "2127-01-04T18:29:06.171675Z", "instance": 453121118559586305}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(10, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.419085+00', NULL, '2027-01-04 18:29:06.419085+00', 1, '{"notice": {"id": 453121119049318401, "to": ["ann"], "task": 453121119049304065}, "instance": 453121119034726401}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(11, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.419085+00', NULL, '2027-01-04 18:29:06.419085+00', 1, '{"notice": {"id": 453121119049328641, "to": ["ben"], "task": 453121119049326593}, "instance": 453121119034726401}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(12, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.419085+00', NULL, '2027-01-04 18:29:06.419085+00', 1, '{"notice": {"id": 453121119049332737, "to": ["cleo"], "task": 453121119049330689}, "instance": 453121119034726401}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(13, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.419085+00', NULL, '2127-01-04 18:29:06.403677+00', 1, '{"at": "2127-01-04T18:29:06.403677Z", "instance": 453121119034726401}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(14, 'available', 0, 32767, NULL, '2027-01-04 18:29:06.778852+00', NULL, '2027-01-04 18:29:06.778852+00', 1, '{"id": 453121119846522881, "events": [10], "subscription": 453121117648187393}', NULL, NULL, 'digest', '{}', 'digest', '{}', NULL, NULL),
	(15, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.504505+00', NULL, '2027-01-04 18:29:07.504505+00', 1, '{"notice": {"id": 453121121288546305, "to": ["ann"], "task": 453121121288538113}, "instance": 453121121221038081}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(16, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.504505+00', NULL, '2027-01-04 18:29:07.504505+00', 1, '{"notice": {"id": 453121121288564737, "to": ["ben"], "task": 453121121288562689}, "instance": 453121121221038081}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(17, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.504505+00', NULL, '2027-01-04 18:29:07.504505+00', 1, '{"notice": {"id": 453121121288568833, "to": ["cleo"], "task": 453121121288566785}, "instance": 453121121221038081}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(18, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.504505+00', NULL, '2127-01-04 18:29:07.471212+00', 1, '{"at": "2127-01-04T18:29:07.471212Z", "instance": 453121121221038081}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(19, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.840962+00', NULL, '2027-01-04 18:29:07.840962+00', 1, '{"notice": {"id": 453121121908236289, "to": ["dan"], "had": ["ann"], "task": 453121121288538113}, "instance": 453121121221038081}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(20, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.907505+00', NULL, '2027-01-04 18:29:07.907505+00', 1, '{"notice": {"id": 453121122113314817, "to": ["ann"], "task": 453121122113306625}, "instance": 453121122110945281}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(21, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.907505+00', NULL, '2027-01-04 18:29:07.907505+00', 1, '{"notice": {"id": 453121122113320961, "to": ["ben"], "task": 453121122113318913}, "instance": 453121122110945281}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(22, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.907505+00', NULL, '2027-01-04 18:29:07.907505+00', 1, '{"notice": {"id": 453121122113325057, "to": ["cleo"], "task": 453121122113323009}, "instance": 453121122110945281}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(23, 'available', 0, 32767, NULL, '2027-01-04 18:29:07.907505+00', NULL, '2127-01-04 18:29:07.905742+00', 1, '{"at": "2127-01-04T18:29:07.905742Z", "instance": 453121122110945281}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(24, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.021454+00', NULL, '2027-01-04 18:29:08.021454+00', 1, '{"notice": {"id": 453121122325135361, "to": ["ann"], "task": 453121122325123073}, "instance": 453121122324502529}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(25, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.021454+00', NULL, '2027-01-04 18:29:08.021454+00', 1, '{"notice": {"id": 453121122325166081, "to": ["ben"], "task": 453121122325164033}, "instance": 453121122324502529}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(26, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.021454+00', NULL, '2027-01-04 18:29:08.021454+00', 1, '{"notice": {"id": 453121122325170177, "to": ["cleo"], "task": 453121122325168129}, "instance": 453121122324502529}', NULL, NULL, 'notice', '{}', 'notice', '{}', NULL, NULL),
	(27, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.021454+00', NULL, '2127-01-04 18:29:08.010015+00', 1, '{"at": "2127-01-04T18:29:08.010015Z", "instance": 453121122324502529}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(28, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.209063+00', NULL, '2027-01-04 18:29:53.192416+00', 1, '{"at": "2027-01-04T18:29:53.192416Z", "instance": 453121122698061825}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(29, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.262453+00', NULL, '2027-01-04 18:29:53.249636+00', 1, '{"at": "2027-01-04T18:29:53.249636Z", "instance": 453121122815250433}', NULL, NULL, 'alarm', '{}', 'alarm', '{}', NULL, NULL),
	(30, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.275356+00', NULL, '2027-01-04 18:29:08.275356+00', 1, '{"mail": {"ID": "cief8aobjm01_cief8aobqq01", "To": ["books@example.com"], "Body": "", "Subject": "Booking"}, "instance": 453121122867206145}', NULL, NULL, 'mail', '{}', 'mail', '{}', NULL, NULL),
	(31, 'available', 1, 32767, '2027-01-04 18:29:08.286359+00', '2027-01-04 18:29:08.275356+00', NULL, '2027-01-04 18:29:09.302131+00', 1, '{"wait": 453121122867476481, "attempts": 1001, "instance": 453121122867206145}', '{vm_2027_01_04T18_28_52_102745}', '{"{\"at\": \"2027-01-04T18:29:08.290467473Z\", \"error\": \"the other system failed, and will be tried again\", \"trace\": \"\", \"attempt\": 1}"}', 'request', '{}', 'request', '{}', NULL, NULL),
	(34, 'available', 0, 32767, NULL, '2027-01-04 18:29:08.519846+00', NULL, '2027-01-04 18:29:08.519846+00', 1, '{"id": 453121123481411585, "events": [59], "subscription": 453121117648187393}', NULL, NULL, 'digest', '{}', 'digest', '{}', NULL, NULL),
	(32, 'completed', 1, 32767, '2027-01-04 18:29:08.426372+00', '2027-01-04 18:29:08.301032+00', '2027-01-04 18:29:08.590512+00', '2027-01-04 18:29:08.301032+00', 1, '{"wait": 453121123026900993, "attempts": 1, "instance": -453121123026843649}', '{vm_2027_01_04T18_28_52_102745}', NULL, 'request', '{}', 'request', '{}', NULL, NULL),
	(33, 'completed', 1, 32767, '2027-01-04 18:29:08.511367+00', '2027-01-04 18:29:08.377848+00', '2027-01-04 18:29:08.643893+00', '2027-01-04 18:29:08.377848+00', 1, '{"wait": 453121123191369729, "attempts": 1, "instance": -453121123176525825}', '{vm_2027_01_04T18_28_52_102745}', NULL, 'request', '{}', 'request', '{}', NULL, NULL);


--
-- Data for Name: river_leader; Type: TABLE DATA; Schema: routeslip; Owner: -
--



--
-- Data for Name: river_migration; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.river_migration VALUES
	('main', 1, '2027-01-04 18:28:51.188852+00'),
	('main', 2, '2027-01-04 18:28:51.230462+00'),
	('main', 3, '2027-01-04 18:28:51.359308+00'),
	('main', 4, '2027-01-04 18:28:51.367847+00'),
	('main', 5, '2027-01-04 18:28:51.425477+00'),
	('main', 6, '2027-01-04 18:28:51.559027+00'),
	('main', 7, '2027-01-04 18:28:51.586576+00'),
	('main', 8, '2027-01-04 18:28:51.67451+00');


--
-- Data for Name: river_notification; Type: TABLE DATA; Schema: routeslip; Owner: -
--



--
-- Data for Name: river_queue; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.river_queue VALUES
	('request', '2027-01-04 18:28:52.204496+00', '{}', NULL, '2027-01-04 18:28:52.204496+00'),
	('call', '2027-01-04 18:28:52.220728+00', '{}', NULL, '2027-01-04 18:28:52.220728+00'),
	('refresh', '2027-01-04 18:28:52.234241+00', '{}', NULL, '2027-01-04 18:28:52.234241+00'),
	('sweep', '2027-01-04 18:28:52.247243+00', '{}', NULL, '2027-01-04 18:28:52.247243+00'),
	('alarm', '2027-01-04 18:28:52.273226+00', '{}', NULL, '2027-01-04 18:28:52.273226+00');


--
-- Data for Name: schedule; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.schedule VALUES
	('Soon', '2027-01-04 18:28:56.660384+00', '2027-01-04 18:29:15+00', NULL, 0, false),
	('Paused', '2027-01-04 18:28:56.660384+00', NULL, NULL, 0, true);


--
-- Data for Name: shared; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.shared VALUES
	('module', 'stored', 'tax.js', 'module.exports = (amount, rate) => decimal(amount).mul(rate).round(2);
', NULL),
	('event', '', 'Audited', '{? "event": "Audited"}', NULL),
	('event', '', 'Delivered', '{? "event": "Delivered",? "data": {? "item": "String"},? "access": {? "raise": ["ada"]}}', NULL),
	('schedule', '', 'Paused', '{? "schedule": "Paused",? "cron": "@yearly"}', NULL),
	('schedule', '', 'Soon', '{? "schedule": "Soon",? "cron": "@every 45s",? "count": 1}', NULL),
	('policy', '', 'OnSchedule', '{? "policy": "OnSchedule",? "event": "Soon",? "do": [{? "start": {? "process": "Chore",? "with": {? "kind": "schedule"}}}]}', NULL),
	('policy', '', 'Refused', '{? "policy": "Refused",? "event": "Audited",? "do": [{? "http": {? "url": "${secrets.ledger}/refuse"}},{? "start": {? "process": "Chore",? "with": {? "kind": "dead letter"}}}]}', NULL),
	('policy', '', 'Waiting', '{? "policy": "Waiting",? "event": "Audited",? "retry": 1000,? "do": [{? "http": {? "url": "${secrets.ledger}/busy"}},{? "start": {? "process": "Chore",? "with": {? "kind": "policy"}}}]}', NULL),
	('setting', '', 'taxRate', '0.1', '0.21');


--
-- Data for Name: start_draft; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.start_draft VALUES
	('ada', 'Purchase', '{"item":"Lamp"}', '2027-01-04 18:29:05.856577+00');


--
-- Data for Name: task; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.task VALUES
	(453121118095364097, 453121118122313729, '2127-01-04 18:29:05.945004+00', '2027-01-04 18:29:06.104698+00', 1, 0, 'Purchase', 'Board', 'Vote', 'WITHDRAWN', NULL, '["ann"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ann","told":["ann"]}'),
	(453121118095364097, 453121118122346497, '2127-01-04 18:29:05.945004+00', '2027-01-04 18:29:06.104698+00', 1, 0, 'Purchase', 'Board', 'Vote', 'WITHDRAWN', NULL, '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben","told":["ben"]}'),
	(453121118095364097, 453121118122350593, '2127-01-04 18:29:05.945004+00', '2027-01-04 18:29:06.104698+00', 1, 0, 'Purchase', 'Board', 'Vote', 'COMPLETED', 'cleo', '["cleo"]', '[]', '["web"]', NULL, NULL, NULL, 'oppose', 'So be it.', '{"person":"cleo","extraWeight":1,"told":["cleo"]}'),
	(453121118559586305, 453121118606653441, '2127-01-04 18:29:06.171675+00', '2027-01-04 18:29:06.270342+00', 1, 0, 'Purchase', 'Board', 'Vote', 'COMPLETED', 'ann', '["ann"]', '[]', '["web"]', NULL, NULL, NULL, 'support', 'So be it.', '{"person":"ann","told":["ann"]}'),
	(453121118559586305, 453121118606692353, '2127-01-04 18:29:06.171675+00', '2027-01-04 18:29:06.329552+00', 1, 0, 'Purchase', 'Board', 'Vote', 'WITHDRAWN', NULL, '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben","told":["ben"]}'),
	(453121118559586305, 453121118606696449, '2127-01-04 18:29:06.171675+00', '2027-01-04 18:29:06.329552+00', 1, 0, 'Purchase', 'Board', 'Vote', 'COMPLETED', 'cleo', '["cleo"]', '[]', '["web"]', NULL, NULL, NULL, 'support', 'So be it.', '{"person":"cleo","extraWeight":1,"told":["cleo"]}'),
	(453121118883119105, 453121118883258369, NULL, '2027-01-04 18:29:06.383589+00', 1, 0, 'Vetting', 'Look', 'Check', 'COMPLETED', 'ann', '["ann"]', '[]', '["web"]', NULL, NULL, NULL, 'pass', NULL, '{"person":"ann"}'),
	(453121118883119105, 453121118993678337, NULL, NULL, 1, 0, 'Vetting', 'Look', 'Check', 'AVAILABLE', NULL, '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben"}'),
	(453121119034726401, 453121119049330689, '2127-01-04 18:29:06.403677+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'AVAILABLE', NULL, '["cleo"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"cleo","extraWeight":1,"told":["cleo"]}'),
	(453121119034726401, 453121119049304065, '2127-01-04 18:29:06.403677+00', '2027-01-04 18:29:06.448567+00', 1, 0, 'Purchase', 'Board', 'Vote', 'COMPLETED', 'ann', '["ann"]', '[]', '["web"]', NULL, NULL, NULL, 'support', 'So be it.', '{"person":"ann","told":["ann"]}'),
	(453121119034726401, 453121119049326593, '2127-01-04 18:29:06.403677+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'OPEN', 'ben', '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben","draft":{"user":"ben","data":{"reason":"Half written"}},"told":["ben"]}'),
	(453121121221038081, 453121121288562689, '2127-01-04 18:29:07.471212+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'AVAILABLE', NULL, '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben","told":["ben"]}'),
	(453121121221038081, 453121121288566785, '2127-01-04 18:29:07.471212+00', '2027-01-04 18:29:07.602754+00', 1, 0, 'Purchase', 'Board', 'Vote', 'COMPLETED', 'cleo', '["cleo"]', '[]', '["web"]', NULL, NULL, NULL, 'support', 'So be it.', '{"person":"cleo","extraWeight":1,"told":["cleo"]}'),
	(453121121221038081, 453121121288538113, '2127-01-04 18:29:07.471212+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'AVAILABLE', NULL, '["ann","dan"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ann","told":["ann","dan"]}'),
	(453121122110945281, 453121122113306625, '2127-01-04 18:29:07.905742+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'AVAILABLE', NULL, '["ann"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ann","told":["ann"],"held":true}'),
	(453121122110945281, 453121122113318913, '2127-01-04 18:29:07.905742+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'AVAILABLE', NULL, '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben","told":["ben"],"held":true}'),
	(453121122110945281, 453121122113323009, '2127-01-04 18:29:07.905742+00', NULL, 1, 0, 'Purchase', 'Board', 'Vote', 'AVAILABLE', NULL, '["cleo"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"cleo","extraWeight":1,"told":["cleo"],"held":true}'),
	(453121122324502529, 453121122325123073, '2127-01-04 18:29:08.010015+00', '2027-01-04 18:29:08.068622+00', 1, 0, 'Purchase', 'Board', 'Vote', 'WITHDRAWN', NULL, '["ann"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ann","told":["ann"]}'),
	(453121122324502529, 453121122325164033, '2127-01-04 18:29:08.010015+00', '2027-01-04 18:29:08.068622+00', 1, 0, 'Purchase', 'Board', 'Vote', 'WITHDRAWN', NULL, '["ben"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, '{"person":"ben","told":["ben"]}'),
	(453121122324502529, 453121122325168129, '2127-01-04 18:29:08.010015+00', '2027-01-04 18:29:08.068622+00', 1, 0, 'Purchase', 'Board', 'Vote', 'COMPLETED', 'cleo', '["cleo"]', '[]', '["web"]', NULL, NULL, NULL, 'oppose', 'So be it.', '{"person":"cleo","extraWeight":1,"told":["cleo"]}'),
	(453121122815250433, 453121122815635457, NULL, NULL, 2, 0, 'Chore', 'Ignore', 'Answer', 'AVAILABLE', NULL, '["root"]', '[]', '["web"]', NULL, NULL, NULL, NULL, NULL, NULL);


--
-- Data for Name: viewer; Type: TABLE DATA; Schema: routeslip; Owner: -
--

INSERT INTO routeslip.viewer VALUES
	(453121118095364097, 0, 'ada', 'Purchase', NULL, NULL, NULL),
	(453121118095364097, 0, 'cleo', 'Purchase', NULL, NULL, NULL),
	(453121118559586305, 0, 'ada', 'Purchase', NULL, NULL, NULL),
	(453121118559586305, 0, 'ann', 'Purchase', NULL, NULL, NULL),
	(453121118559586305, 0, 'cleo', 'Purchase', NULL, NULL, NULL),
	(453121118883119105, 0, 'ada', 'Vetting', NULL, NULL, NULL),
	(453121118883119105, 0, 'ann', 'Vetting', NULL, NULL, NULL),
	(453121118883119105, 453121118993678337, 'ben', 'Vetting', NULL, NULL, 0),
	(453121119034726401, 0, 'ada', 'Purchase', NULL, NULL, NULL),
	(453121119034726401, 453121119049326593, 'ben', 'Purchase', NULL, '2127-01-04 18:29:06.403677+00', 0),
	(453121119034726401, 453121119049330689, 'cleo', 'Purchase', NULL, '2127-01-04 18:29:06.403677+00', 0),
	(453121119034726401, 0, 'ann', 'Purchase', NULL, NULL, NULL),
	(453121121221038081, 0, 'ada', 'Purchase', NULL, NULL, NULL),
	(453121121221038081, 453121121288562689, 'ben', 'Purchase', NULL, '2127-01-04 18:29:07.471212+00', 0),
	(453121121221038081, 0, 'cleo', 'Purchase', NULL, NULL, NULL),
	(453121121221038081, 453121121288538113, 'ann', 'Purchase', NULL, '2127-01-04 18:29:07.471212+00', 0),
	(453121121221038081, 453121121288538113, 'dan', 'Purchase', NULL, '2127-01-04 18:29:07.471212+00', 0),
	(453121122110945281, 0, 'ada', 'Purchase', NULL, NULL, NULL),
	(453121122324502529, 0, 'ada', 'Purchase', NULL, NULL, NULL),
	(453121122324502529, 0, 'cleo', 'Purchase', NULL, NULL, NULL),
	(453121122620958721, 0, 'ada', 'Leave', NULL, NULL, NULL),
	(453121122698061825, 0, 'ada', 'Chore', NULL, NULL, NULL),
	(453121122815250433, 0, 'ada', 'Chore', NULL, NULL, NULL),
	(453121122815250433, 453121122815635457, 'root', 'Chore', NULL, NULL, 0),
	(453121122867206145, 0, 'ada', 'Chore', NULL, NULL, NULL);


--
-- Name: api_key_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.api_key_id_seq', 8, true);


--
-- Name: audit_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.audit_id_seq', 34, true);


--
-- Name: deployment_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.deployment_id_seq', 2, true);


--
-- Name: event_seq_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.event_seq_seq', 76, true);


--
-- Name: litter_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.litter_id_seq', 1, true);


--
-- Name: migration_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.migration_id_seq', 16, true);


--
-- Name: node_number; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.node_number', 10, true);


--
-- Name: pending_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.pending_id_seq', 3, true);


--
-- Name: river_job_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.river_job_id_seq', 34, true);


--
-- Name: river_notification_id_seq; Type: SEQUENCE SET; Schema: routeslip; Owner: -
--

SELECT pg_catalog.setval('routeslip.river_notification_id_seq', 1, false);


--
-- Name: account account_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.account
    ADD CONSTRAINT account_pkey PRIMARY KEY (id);


--
-- Name: api_key api_key_hash_key; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.api_key
    ADD CONSTRAINT api_key_hash_key UNIQUE (hash);


--
-- Name: api_key api_key_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.api_key
    ADD CONSTRAINT api_key_pkey PRIMARY KEY (id);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: deployment deployment_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.deployment
    ADD CONSTRAINT deployment_pkey PRIMARY KEY (id);


--
-- Name: event event_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (seq);


--
-- Name: file_chunk file_chunk_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.file_chunk
    ADD CONSTRAINT file_chunk_pkey PRIMARY KEY (file_id, n);


--
-- Name: file_link file_link_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.file_link
    ADD CONSTRAINT file_link_pkey PRIMARY KEY (file_id, instance_id, client_event, field, process);


--
-- Name: file file_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.file
    ADD CONSTRAINT file_pkey PRIMARY KEY (file_id);


--
-- Name: former_version former_version_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.former_version
    ADD CONSTRAINT former_version_pkey PRIMARY KEY (instance_id, version);


--
-- Name: head head_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.head
    ADD CONSTRAINT head_pkey PRIMARY KEY (only_row);


--
-- Name: holding holding_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.holding
    ADD CONSTRAINT holding_pkey PRIMARY KEY (kind, name, project);


--
-- Name: idempotency idempotency_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.idempotency
    ADD CONSTRAINT idempotency_pkey PRIMARY KEY (account, key);


--
-- Name: identity identity_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.identity
    ADD CONSTRAINT identity_pkey PRIMARY KEY (issuer, subject);


--
-- Name: index_chore_12dc78e7fb40 index_chore_12dc78e7fb40_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.index_chore_12dc78e7fb40
    ADD CONSTRAINT index_chore_12dc78e7fb40_pkey PRIMARY KEY (instance_id);


--
-- Name: index_leave_fc6e4a408d56 index_leave_fc6e4a408d56_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.index_leave_fc6e4a408d56
    ADD CONSTRAINT index_leave_fc6e4a408d56_pkey PRIMARY KEY (instance_id);


--
-- Name: index_purchase_5b5e9c65b400 index_purchase_5b5e9c65b400_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.index_purchase_5b5e9c65b400
    ADD CONSTRAINT index_purchase_5b5e9c65b400_pkey PRIMARY KEY (instance_id);


--
-- Name: index_vetting_6425fb87bc83 index_vetting_6425fb87bc83_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.index_vetting_6425fb87bc83
    ADD CONSTRAINT index_vetting_6425fb87bc83_pkey PRIMARY KEY (instance_id);


--
-- Name: instance instance_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (instance_id);


--
-- Name: large_value large_value_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.large_value
    ADD CONSTRAINT large_value_pkey PRIMARY KEY (instance_id, field);


--
-- Name: listener listener_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.listener
    ADD CONSTRAINT listener_pkey PRIMARY KEY (key, instance_id, wait_id);


--
-- Name: listing listing_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.listing
    ADD CONSTRAINT listing_pkey PRIMARY KEY (project, file);


--
-- Name: litter litter_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.litter
    ADD CONSTRAINT litter_pkey PRIMARY KEY (id);


--
-- Name: mail_subscription mail_subscription_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.mail_subscription
    ADD CONSTRAINT mail_subscription_pkey PRIMARY KEY (id);


--
-- Name: migration migration_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (id);


--
-- Name: open_chore_12dc78e7fb40 open_chore_12dc78e7fb40_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.open_chore_12dc78e7fb40
    ADD CONSTRAINT open_chore_12dc78e7fb40_pkey PRIMARY KEY (principal, task_id);


--
-- Name: open_leave_fc6e4a408d56 open_leave_fc6e4a408d56_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.open_leave_fc6e4a408d56
    ADD CONSTRAINT open_leave_fc6e4a408d56_pkey PRIMARY KEY (principal, task_id);


--
-- Name: open_purchase_5b5e9c65b400 open_purchase_5b5e9c65b400_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.open_purchase_5b5e9c65b400
    ADD CONSTRAINT open_purchase_5b5e9c65b400_pkey PRIMARY KEY (principal, task_id);


--
-- Name: open_vetting_6425fb87bc83 open_vetting_6425fb87bc83_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.open_vetting_6425fb87bc83
    ADD CONSTRAINT open_vetting_6425fb87bc83_pkey PRIMARY KEY (principal, task_id);


--
-- Name: pending pending_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.pending
    ADD CONSTRAINT pending_pkey PRIMARY KEY (lane, due, id);


--
-- Name: policy_run policy_run_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.policy_run
    ADD CONSTRAINT policy_run_pkey PRIMARY KEY (run_id);


--
-- Name: post post_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.post
    ADD CONSTRAINT post_pkey PRIMARY KEY (only_row);


--
-- Name: process process_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.process
    ADD CONSTRAINT process_pkey PRIMARY KEY (name);


--
-- Name: process_version process_version_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.process_version
    ADD CONSTRAINT process_version_pkey PRIMARY KEY (process, version);


--
-- Name: report_view report_view_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.report_view
    ADD CONSTRAINT report_view_pkey PRIMARY KEY (name);


--
-- Name: river_job river_job_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


--
-- Name: river_leader river_leader_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


--
-- Name: river_migration river_migration_pkey1; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


--
-- Name: river_notification river_notification_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


--
-- Name: river_queue river_queue_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


--
-- Name: schedule schedule_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);


--
-- Name: shared shared_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.shared
    ADD CONSTRAINT shared_pkey PRIMARY KEY (kind, project, name);


--
-- Name: start_draft start_draft_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.start_draft
    ADD CONSTRAINT start_draft_pkey PRIMARY KEY (account, process);


--
-- Name: task task_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (instance_id, task_id);


--
-- Name: viewer viewer_pkey; Type: CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.viewer
    ADD CONSTRAINT viewer_pkey PRIMARY KEY (instance_id, task_id, principal);


--
-- Name: account_epoch; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX account_epoch ON routeslip.account USING btree (epoch);


--
-- Name: api_key_account; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX api_key_account ON routeslip.api_key USING btree (account);


--
-- Name: api_key_expiry; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX api_key_expiry ON routeslip.api_key USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: api_key_parent; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX api_key_parent ON routeslip.api_key USING btree (parent) WHERE (parent IS NOT NULL);


--
-- Name: api_key_revoked; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX api_key_revoked ON routeslip.api_key USING btree (revoked_epoch) WHERE (revoked_epoch IS NOT NULL);


--
-- Name: audit_actor; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX audit_actor ON routeslip.audit USING btree (actor, id);


--
-- Name: audit_subject; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX audit_subject ON routeslip.audit USING hash (subject);


--
-- Name: by_amount_20be1e9545b9; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_amount_20be1e9545b9 ON routeslip.index_purchase_5b5e9c65b400 USING btree (f_amount_7ea3f026a1ff, instance_id);


--
-- Name: by_amount_cfbda6ac0ba7; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_amount_cfbda6ac0ba7 ON routeslip.open_purchase_5b5e9c65b400 USING btree (principal, f_amount_7ea3f026a1ff, task_id);


--
-- Name: by_due_at_0b35fc6d2dc8; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_due_at_0b35fc6d2dc8 ON routeslip.open_chore_12dc78e7fb40 USING btree (principal, due_at, task_id);


--
-- Name: by_due_at_575247dd62e8; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_due_at_575247dd62e8 ON routeslip.open_vetting_6425fb87bc83 USING btree (principal, due_at, task_id);


--
-- Name: by_due_at_6dcde9f7d1a6; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_due_at_6dcde9f7d1a6 ON routeslip.open_leave_fc6e4a408d56 USING btree (principal, due_at, task_id);


--
-- Name: by_due_at_b07cdc72d793; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_due_at_b07cdc72d793 ON routeslip.open_purchase_5b5e9c65b400 USING btree (principal, due_at, task_id);


--
-- Name: by_priority_4a80f8e1b67c; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_priority_4a80f8e1b67c ON routeslip.open_leave_fc6e4a408d56 USING btree (principal, priority, task_id);


--
-- Name: by_priority_699d5f16e92d; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_priority_699d5f16e92d ON routeslip.open_purchase_5b5e9c65b400 USING btree (principal, priority, task_id);


--
-- Name: by_priority_aa264c4d1b5d; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_priority_aa264c4d1b5d ON routeslip.open_vetting_6425fb87bc83 USING btree (principal, priority, task_id);


--
-- Name: by_priority_c337c7a807c9; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX by_priority_c337c7a807c9 ON routeslip.open_chore_12dc78e7fb40 USING btree (principal, priority, task_id);


--
-- Name: event_files; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX event_files ON routeslip.event USING gin (routeslip.files_in(data)) WHERE ((instance_id = 0) AND (strpos(data, '"contentType"'::text) > 0));


--
-- Name: event_history; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX event_history ON routeslip.event USING btree (instance_id, seq);


--
-- Name: event_passing; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX event_passing ON routeslip.event USING btree (seq) WHERE ((instance_id = 0) OR (kind = ANY (ARRAY['TASK_REFRESHED'::text, 'PRINCIPALS_CHANGED'::text])));


--
-- Name: event_trace; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX event_trace ON routeslip.event USING btree (at) WHERE (data = 'null'::text);


--
-- Name: file_link_instance; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX file_link_instance ON routeslip.file_link USING btree (instance_id);


--
-- Name: former_version_use; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX former_version_use ON routeslip.former_version USING btree (process, version);


--
-- Name: idempotency_event; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX idempotency_event ON routeslip.idempotency USING btree (task_id) WHERE (instance_id = 0);


--
-- Name: idempotency_instance; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX idempotency_instance ON routeslip.idempotency USING btree (instance_id);


--
-- Name: identity_account; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX identity_account ON routeslip.identity USING btree (account);


--
-- Name: index_chore_12dc78e7fb40_state_instance_id_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX index_chore_12dc78e7fb40_state_instance_id_idx ON routeslip.index_chore_12dc78e7fb40 USING btree (state, instance_id) WHERE (state <> 'COMPLETED'::text);


--
-- Name: index_leave_fc6e4a408d56_state_instance_id_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX index_leave_fc6e4a408d56_state_instance_id_idx ON routeslip.index_leave_fc6e4a408d56 USING btree (state, instance_id) WHERE (state <> 'COMPLETED'::text);


--
-- Name: index_purchase_5b5e9c65b400_state_instance_id_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX index_purchase_5b5e9c65b400_state_instance_id_idx ON routeslip.index_purchase_5b5e9c65b400 USING btree (state, instance_id) WHERE (state <> 'COMPLETED'::text);


--
-- Name: index_vetting_6425fb87bc83_state_instance_id_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX index_vetting_6425fb87bc83_state_instance_id_idx ON routeslip.index_vetting_6425fb87bc83 USING btree (state, instance_id) WHERE (state <> 'COMPLETED'::text);


--
-- Name: instance_originator; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX instance_originator ON routeslip.instance USING btree (originator, instance_id);


--
-- Name: instance_process; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX instance_process ON routeslip.instance USING btree (process, instance_id);


--
-- Name: litter_due; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX litter_due ON routeslip.litter USING btree (due);


--
-- Name: mail_subscription_account; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX mail_subscription_account ON routeslip.mail_subscription USING btree (account, id);


--
-- Name: mail_subscription_due; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX mail_subscription_due ON routeslip.mail_subscription USING btree (due) WHERE (due IS NOT NULL);


--
-- Name: mail_subscription_idle; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX mail_subscription_idle ON routeslip.mail_subscription USING btree (subject, account) WHERE (due IS NULL);


--
-- Name: open_chore_12dc78e7fb40_principal_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX open_chore_12dc78e7fb40_principal_idx ON routeslip.open_chore_12dc78e7fb40 USING btree (principal) WHERE (unless IS NOT NULL);


--
-- Name: open_leave_fc6e4a408d56_principal_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX open_leave_fc6e4a408d56_principal_idx ON routeslip.open_leave_fc6e4a408d56 USING btree (principal) WHERE (unless IS NOT NULL);


--
-- Name: open_purchase_5b5e9c65b400_principal_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX open_purchase_5b5e9c65b400_principal_idx ON routeslip.open_purchase_5b5e9c65b400 USING btree (principal) WHERE (unless IS NOT NULL);


--
-- Name: open_vetting_6425fb87bc83_principal_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX open_vetting_6425fb87bc83_principal_idx ON routeslip.open_vetting_6425fb87bc83 USING btree (principal) WHERE (unless IS NOT NULL);


--
-- Name: policy_run_instance; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX policy_run_instance ON routeslip.policy_run USING btree (instance_id) WHERE (instance_id <> 0);


--
-- Name: policy_run_policy; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX policy_run_policy ON routeslip.policy_run USING btree (policy, dead, run_id);


--
-- Name: river_job_args_index; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_job_args_index ON routeslip.river_job USING gin (args);


--
-- Name: river_job_kind; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_job_kind ON routeslip.river_job USING btree (kind);


--
-- Name: river_job_metadata_index; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_job_metadata_index ON routeslip.river_job USING gin (metadata);


--
-- Name: river_job_prioritized_fetching_index; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_job_prioritized_fetching_index ON routeslip.river_job USING btree (state, queue, priority, scheduled_at, id);


--
-- Name: river_job_state_and_finalized_at_index; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_job_state_and_finalized_at_index ON routeslip.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


--
-- Name: river_job_unique_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE UNIQUE INDEX river_job_unique_idx ON routeslip.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND routeslip.river_job_state_in_bitmask(unique_states, state));


--
-- Name: river_notification_created_at_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_notification_created_at_idx ON routeslip.river_notification USING btree (created_at);


--
-- Name: river_notification_topic_id_idx; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX river_notification_topic_id_idx ON routeslip.river_notification USING btree (topic, id);


--
-- Name: task_newest; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX task_newest ON routeslip.task USING btree (task_id);


--
-- Name: viewer_due; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX viewer_due ON routeslip.viewer USING btree (principal, due_at, task_id) WHERE (task_id > 0);


--
-- Name: viewer_instances; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX viewer_instances ON routeslip.viewer USING btree (principal, process, instance_id);


--
-- Name: viewer_priority; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX viewer_priority ON routeslip.viewer USING btree (principal, priority, task_id) WHERE (task_id > 0);


--
-- Name: viewer_unless; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX viewer_unless ON routeslip.viewer USING btree (principal) WHERE (unless IS NOT NULL);


--
-- Name: viewer_worklist; Type: INDEX; Schema: routeslip; Owner: -
--

CREATE INDEX viewer_worklist ON routeslip.viewer USING btree (principal, task_id) WHERE (task_id > 0);


--
-- Name: api_key api_key_account_fkey; Type: FK CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.api_key
    ADD CONSTRAINT api_key_account_fkey FOREIGN KEY (account) REFERENCES routeslip.account(id);


--
-- Name: api_key api_key_parent_fkey; Type: FK CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.api_key
    ADD CONSTRAINT api_key_parent_fkey FOREIGN KEY (parent) REFERENCES routeslip.api_key(id);


--
-- Name: file_link file_link_file_id_fkey; Type: FK CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.file_link
    ADD CONSTRAINT file_link_file_id_fkey FOREIGN KEY (file_id) REFERENCES routeslip.file(file_id);


--
-- Name: identity identity_account_fkey; Type: FK CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.identity
    ADD CONSTRAINT identity_account_fkey FOREIGN KEY (account) REFERENCES routeslip.account(id);


--
-- Name: process_version process_version_process_fkey; Type: FK CONSTRAINT; Schema: routeslip; Owner: -
--

ALTER TABLE ONLY routeslip.process_version
    ADD CONSTRAINT process_version_process_fkey FOREIGN KEY (process) REFERENCES routeslip.process(name);


--
-- PostgreSQL database dump complete
--


