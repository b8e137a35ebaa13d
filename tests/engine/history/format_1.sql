-- A history of format 1, as Daybook 0.2.0 wrote it, with its statements cut short. It must always open whole.
PRAGMA foreign_keys = off;
BEGIN TRANSACTION;
CREATE TABLE attempts (
    job integer not null references jobs on delete cascade,
    batch integer not null,
    window_start integer not null, window_end integer not null, step integer not null,
    outcome text not null, deleted integer not null, inserted integer not null, keys_moved integer not null,
    message text not null, at integer not null,
    primary key (job, batch)
) without rowid;
INSERT INTO "attempts" VALUES(1,19997,1727740800000000,1727827200000000,1,'succeeded',0,2,0,'',1798907944633183);
INSERT INTO "attempts" VALUES(1,19998,1727827200000000,1727913600000000,2,'failed',0,0,0,'integer overflow',1798907944634106);
INSERT INTO "attempts" VALUES(2,19997,1727740800000000,1727827200000000,1,'succeeded',0,2,0,'',1798907945073084);
INSERT INTO "attempts" VALUES(2,19998,1727827200000000,1727913600000000,2,'failed',0,0,0,'integer overflow',1798907945073984);
CREATE TABLE batches (
    node text not null, rebuild text not null, timeline text not null, batch integer not null,
    window_start integer not null, window_end integer not null,
    outcome text, run integer, at integer,
    built integer, rows integer, sql_digest text, input_rows integer, input_signature text,
    content_digest text, keys_moved integer not null default 0,
    primary key (node, rebuild, timeline, batch)
) without rowid;
INSERT INTO "batches" VALUES('model.shop.sales','','day UTC',19997,1727740800000000,1727827200000000,'succeeded',1,1798907944633183,1798907944633183,2,'4e41929e65dcefbd',2,'n:','',0);
INSERT INTO "batches" VALUES('model.shop.sales','','day UTC',19998,1727827200000000,1727913600000000,'failed',1,1798907944634106,NULL,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO "batches" VALUES('model.shop.sales','sales__daybook_2ec84b91aac7','day UTC',19997,1727740800000000,1727827200000000,'succeeded',2,1798907945073084,1798907945073084,2,'4e41929e65dcefbd',2,'n:','001dbdd44f7725c8',0);
INSERT INTO "batches" VALUES('model.shop.sales','sales__daybook_2ec84b91aac7','day UTC',19998,1727827200000000,1727913600000000,'failed',2,1798907945073984,NULL,NULL,NULL,NULL,NULL,NULL,0);
CREATE TABLE counts (node text primary key, at integer not null, data blob not null);
INSERT INTO "counts" VALUES('model.shop.sales',1798907944847569,X'162273616C6573222062792074732C2064617920555443D191A5A88E8399039E9C0101010100019D9C0102026E3A0001029D9C0102026E3A9E9C0101026E3A01057261772E74029D9C01029E9C0101000000029D9C010102026E3A02026E3A1034653431393239653635646365666264DF8698A88E8399039E9C010101026E3A00001034653431393239653635646365666264D191A5A88E839903');
CREATE TABLE jobs (
    id integer primary key,
    run integer not null references runs on delete cascade,
    node text not null, name text not null, kind text not null,
    timeline text, batches text not null default '',
    sql_digest text not null default '', rebuild text not null default '',
    outcome text not null, message text not null default '', rows integer,
    error text, error_file text, error_line integer, error_column integer, error_hint text,
    started integer, took integer not null default 0,
    unique (run, node)
);
INSERT INTO "jobs" VALUES(1,1,'model.shop.sales','sales','microbatch','day UTC','19997..19998','4e41929e65dcefbd','','failed','integer overflow',2,'integer overflow','models/sales.sql',0,0,'',1798907944610777,48844);
INSERT INTO "jobs" VALUES(2,2,'model.shop.sales','sales','microbatch','day UTC','19997..19998','4e41929e65dcefbd','sales__daybook_2ec84b91aac7','failed','integer overflow',2,'integer overflow','models/sales.sql',0,0,'',1798907945058169,42186);
CREATE TABLE nodes (
    node text primary key, run integer not null, outcome text not null
) without rowid;
INSERT INTO "nodes" VALUES('model.shop.sales',2,'failed');
CREATE TABLE notes (job integer not null references jobs on delete cascade, text text not null);
INSERT INTO "notes" VALUES(1,'Batches are not merged: daybook_merge_batches says so. Each has its own query, in 2 steps.');
INSERT INTO "notes" VALUES(1,'Unlike dbt, Daybook indexes the new table on ts, to find a batch without reading the rest.');
INSERT INTO "notes" VALUES(2,'Batches are not merged: daybook_merge_batches says so. Each has its own query, in 2 steps.');
INSERT INTO "notes" VALUES(2,'The table is built aside as sales__daybook_2ec84b91aac7, and swapped in only when it is whole.');
INSERT INTO "notes" VALUES(2,'Unlike dbt, Daybook indexes the new table on ts, to find a batch without reading the rest.');
CREATE TABLE rebuilds (
    node text not null, name text not null,
    run integer not null, sql_digest text not null, timeline text not null, batches text not null,
    primary key (node, name)
) without rowid;
INSERT INTO "rebuilds" VALUES('model.shop.sales','sales__daybook_2ec84b91aac7',2,'4e41929e65dcefbd','day UTC','19997..19998');
CREATE TABLE runs (
    id integer primary key autoincrement,
    command text not null, origin text not null, selection text not null, vars text not null,
    flags text not null,
    outcome text not null, started integer not null, finished integer,
    pruned integer not null default 0
);
INSERT INTO "runs" VALUES(1,'run','cli','','{a: 1}','','failed',1798907944584443,1798907944645127,0);
INSERT INTO "runs" VALUES(2,'run','cli','','','--full-refresh','failed',1798907945031066,1798907945076184,0);
CREATE TABLE statements (
    id integer primary key,
    run integer not null references runs on delete cascade,
    step integer not null, purpose integer not null, started integer not null, took integer not null,
    rows integer, error text not null, sql text not null
);
INSERT INTO "statements" VALUES(1,1,1,2,1798907944611421,212,NULL,'','create temporary table t');
INSERT INTO "statements" VALUES(2,1,1,3,1798907944611896,99,NULL,'','select case when ts = ts');
INSERT INTO "statements" VALUES(3,1,1,4,1798907944612133,26,NULL,'','begin immediate');
INSERT INTO "statements" VALUES(4,1,1,0,1798907944612228,195,NULL,'','create table if not exis');
INSERT INTO "statements" VALUES(5,1,1,0,1798907944612490,193,NULL,'','select daybook_execute(''');
INSERT INTO "statements" VALUES(6,1,1,3,1798907944612759,91,NULL,'','select case when ts = ts');
INSERT INTO "statements" VALUES(7,1,1,5,1798907944612960,53,0,'','delete from "sales"
wher');
INSERT INTO "statements" VALUES(8,1,1,5,1798907944613105,18,2,'','insert into "sales" ("ts');
INSERT INTO "statements" VALUES(9,1,1,6,1798907944613182,19331,NULL,'','commit');
INSERT INTO "statements" VALUES(10,1,1,7,1798907944632769,183,NULL,'','drop table if exists tem');
CREATE TABLE steps (
    job integer not null references jobs on delete cascade,
    number integer not null,
    batches text not null, thread integer not null,
    outcome text not null, message text not null default '',
    started integer not null, took integer not null default 0,
    primary key (job, number)
) without rowid;
INSERT INTO "steps" VALUES(1,1,'19997..19997',1,'succeeded','',1798907944611257,21926);
INSERT INTO "steps" VALUES(1,2,'19998..19998',1,'failed','integer overflow',1798907944633568,538);
INSERT INTO "steps" VALUES(2,1,'19997..19997',1,'succeeded','',1798907945058618,14466);
INSERT INTO "steps" VALUES(2,2,'19998..19998',1,'failed','integer overflow',1798907945073484,500);
CREATE INDEX runs_running on runs (id) where outcome = 'running';
CREATE INDEX jobs_of_node on jobs (node);
CREATE INDEX notes_of_job on notes (job);
CREATE INDEX attempts_by_outcome on attempts (job, outcome);
CREATE INDEX statements_of_step on statements (run, step);
CREATE INDEX batches_unfinished on batches (node, window_start) where outcome <> 'succeeded' and rebuild = '';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',2);
COMMIT;
PRAGMA user_version = 1;
