pragma user_version = 1;
CREATE TABLE "runs" ("id" integer primary key autoincrement, "kind" text not null, "scope" text not null, "name" text not null, "trigger" text not null, "status" text not null, "message" text, "revision" text, "environment" text, "startedAt" integer not null, "finishedAt" integer, "token" text not null, "cancelRequested" integer default 0 not null, "hasManifest" integer default 0 not null, "unreported" integer default 0 not null);
insert into "runs" values
(1, 'project', '', 'shipped', 'manual', 'success', null, 'v1', null, 1798610896068, 1798610896602, '485e531c-2e8b-4f83-851a-acf36d8c10d0', 0, 1, 0),
(2, 'job', '<project>', 'checking', 'manual', 'success', null, null, null, 1798610896913, 1798610898021, '617ce807-7820-4200-b8f1-00f40e21944c', 0, 1, 0),
(3, 'job', '<project>', 'building', 'manual', 'error', 'Step 4 failed: run', null, null, 1798610898440, 1798610899634, '0b988667-9062-4aa0-ac22-7775eca988e6', 0, 1, 0);
CREATE TABLE "steps" ("runId" integer not null references "runs" ("id") on delete cascade, "position" integer not null, "title" text not null, "status" text not null, "exitCode" integer, "startedAt" integer, "finishedAt" integer, constraint "steps_key" primary key ("runId", "position"));
insert into "steps" values
(1, 1, 'copy the project', 'success', 0, 1798610896103, 1798610896143),
(1, 2, 'run -s aside', 'success', 0, 1798610896149, 1798610896533),
(2, 1, 'copy the project', 'success', 0, 1798610896965, 1798610896990),
(2, 2, 'debug --connection', 'success', 0, 1798610897006, 1798610897399),
(2, 3, 'deps', 'success', 0, 1798610897409, 1798610897698),
(2, 4, 'parse', 'success', 0, 1798610897709, 1798610897963),
(3, 1, 'copy the project', 'success', 0, 1798610898451, 1798610898474),
(3, 2, 'debug --connection', 'success', 0, 1798610898489, 1798610898881),
(3, 3, 'deps', 'success', 0, 1798610898889, 1798610899222),
(3, 4, 'run', 'error', 1, 1798610899234, 1798610899558);
CREATE TABLE "projects" ("name" text primary key, "liveVersion" integer not null, "defaults" text not null);
insert into "projects" values
('shipped', 1, '{"args":"run -s aside"}');
CREATE TABLE "versions" ("project" text not null references "projects" ("name") on delete cascade, "number" integer not null, "sourceDir" text not null, "createdAt" integer not null, constraint "versions_key" primary key ("project", "number"));
insert into "versions" values
('shipped', 1, '<project>', 1798610895774);
CREATE TABLE "cursors" ("scope" text not null, "job" text not null, "rule" text not null, "position" integer not null, constraint "cursors_key" primary key ("scope", "job"));
CREATE TABLE "settings" ("name" text primary key, "value" integer not null);
