CREATE TABLE "stored"._whorl_fingerprints(format INTEGER, seq BIGINT, relation VARCHAR, node VARCHAR, definition VARCHAR, data_version VARCHAR, body VARCHAR, "sql" VARCHAR, built_at VARCHAR);
insert into stored._whorl_fingerprints values
(1, 1, 'shops', 'seed.shop.shops', '2632ac10869134aa', '28fe41217d1791b4', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"zqx8vfk61rows:2","checksum":"f907b5c3995ab3e0","parts":{"config materialized":"\"seed\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config delimiter":"\",\"","session settings":"a6bbd65cb12e86ff","rows":"1bd4bf0467522f15"},"origins":{"code":""},"inputs":{}}', null, '2026-12-30T06:08:08.571Z'),
(1, 1, 'hashed', 'model.shop.hashed', 'e40107992582df1d', '9de7d3b9828d4d1f', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"9h5659od1rows:1","checksum":"9de7d3b9828d4d1f","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config pepper":"\"pepper-of-old\"","session settings":"a6bbd65cb12e86ff","sql":"0b6e0b19a07f786b"},"origins":{"code":"203a45a0b271c2ba","vars":{"spice":"''pepper-of-old''"},"env":{"PEPPER":"9057f04f6762b46f"}},"inputs":{"\"warehouse\".\"stored\".\"shops\"":"28fe41217d1791b4"}}', '
select ''PEPPER-OF-OLD'' || ''pepper-of-old'' || name as id from "warehouse"."stored"."shops"', '2026-12-30T06:08:08.597Z'),
(1, 1, 'ticks', 'source.shop.raw.ticks', '846ecc413f0430c5', '24935b3a0afed0e6', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"i0z0wzh92rows:1","checksum":"24935b3a0afed0e6","parts":{"config load":"#4c96a3a48d098c04","session settings":"a6bbd65cb12e86ff"},"origins":{"code":""},"inputs":{},"unsettled":"its last build read something without a version","carried":{"untyped":[],"cursor":{"column":"k","value":"A*****"}}}', null, '2026-12-30T06:08:09.769Z'),
(1, 1, 'ledger', 'model.shop.ledger', '52b2363fefbfe1d0', 'f5669a63a4727520', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"z7wy6lbn3rows:2","checksum":"f5669a63a4727520","parts":{"config materialized":"\"incremental\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"a6bbd65cb12e86ff","sql":"1eea7759599e07b4","incremental sql":"5023d2e69c38b9c4"},"origins":{"code":"ac9edd6d9a5c3c25"},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"f5669a63a4727520"},"unsettled":"it has not run incrementally yet"}', '
select id, amount from "warehouse"."stored"."sales"
', '2026-12-30T06:08:10.459Z'),
(1, 1, 'passing', 'model.shop.passing', '36faaed6dd4e5b53', '3825504ac50d27ba', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"view","stamp":"cjuhxh01:0","parts":{"config materialized":"\"view\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"a6bbd65cb12e86ff","sql":"1e6504a05982b7dd"},"origins":{"code":"03abad765968ae72","env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"ledger\"":"f5669a63a4727520"},"footprint":{"tables":[[{"text":"warehouse","quoted":true},{"text":"stored","quoted":true},{"text":"ledger","quoted":true}]],"foreignFunctions":[],"unknowns":[],"readsDate":false}}', 'select *, ''salt-of-today'' as salt from "warehouse"."stored"."ledger"', '2026-12-30T06:08:10.495Z'),
(1, 1, 'windowed', 'model.shop.windowed', 'd0e7ce60dd2b1825', '5868c6ea6ce6c5a9', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"dgubi6t21rows:2","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"a6bbd65cb12e86ff","sql":"02c8c314ae165c4b","incremental sql":"02c8c314ae165c4b"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"f5669a63a4727520"},"unsettled":"its last build stopped between two batches","carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"87701007e3915d4a"}}', '
select id, amount from "warehouse"."stored"."sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:10.575Z'),
(1, 2, 'windowed', 'model.shop.windowed', 'd0e7ce60dd2b1825', '5868c6ea6ce6c5a9', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"hfzsupmf2rows:2","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"a6bbd65cb12e86ff","sql":"02c8c314ae165c4b","incremental sql":"02c8c314ae165c4b"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"f5669a63a4727520"},"unsettled":"its last build stopped between two batches","carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"87701007e3915d4a"}}', '
select id, amount from "warehouse"."stored"."sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:10.655Z'),
(1, 3, 'windowed', 'model.shop.windowed', 'd0e7ce60dd2b1825', 'f5669a63a4727520', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"99u293t33rows:2","checksum":"f5669a63a4727520","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"a6bbd65cb12e86ff","sql":"02c8c314ae165c4b","incremental sql":"02c8c314ae165c4b"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"f5669a63a4727520"},"carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"87701007e3915d4a","rows":3}}', '
select id, amount from "warehouse"."stored"."sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:10.716Z'),
(1, 1, 'seen', 'snapshot.shop.seen', '44f619058bba32d9', '77426b7d7738c447', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"qep2rjhq3rows:6","checksum":"77426b7d7738c447","parts":{"config materialized":"\"snapshot\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config strategy":"\"check\"","config check_cols":"[\"amount\"]","config snapshot_meta_column_names":"#b81807948a743267","session settings":"a6bbd65cb12e86ff","sql":"1eea7759599e07b4"},"origins":{"code":"06c11a865ab31420"},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"f5669a63a4727520"}}', '

select id, amount from "warehouse"."stored"."sales"', '2026-12-30T06:08:10.762Z'),
(1, 2, 'hashed', 'model.shop.hashed', '40a35d49c2af5708', '80e177a6c11ad053', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"n0or6pc31rows:1","checksum":"80e177a6c11ad053","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config pepper":"\"pepper-of-today\"","session settings":"a6bbd65cb12e86ff","sql":"e6d18e9748a00200"},"origins":{"code":"203a45a0b271c2ba","vars":{"spice":"''pepper-of-today''"},"env":{"PEPPER":"7e8d0b048b85add3"}},"inputs":{"\"warehouse\".\"stored\".\"shops\"":"28fe41217d1791b4"}}', '
select ''PEPPER-OF-TODAY'' || ''pepper-of-today'' || name as id from "warehouse"."stored"."shops"', '2026-12-30T06:08:10.788Z'),
(1, 1, 'total', 'model.shop.total', '625c5609a2ab90e7', '033b4f4695880a5c', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"qp4sn8211rows:1","checksum":"033b4f4695880a5c","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"a6bbd65cb12e86ff","sql":"74a62d785d8237cb"},"origins":{"code":"471ef9eabb840453","vars":{"rate":"1"}},"inputs":{"\"warehouse\".\"stored\".\"passing\"":"1375022994dea69e"}}', '
select sum(amount) * 1 as amount from "warehouse"."stored"."passing"', '2026-12-30T06:08:10.820Z'),
(1, 1, 'check:test.shop.not_null_total_amount.67793498b3', 'test.shop.not_null_total_amount.67793498b3', 'e530e08ea14acac4', '0751b4d6f9155fe7', '{}', null, '2026-12-30T06:08:10.830Z'),
(1, 2, 'ledger', 'model.shop.ledger', '52b2363fefbfe1d0', 'f5669a63a4727520', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"0cbyx2vo3rows:2","checksum":"f5669a63a4727520","parts":{"config materialized":"\"incremental\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"a6bbd65cb12e86ff","incremental sql":"5023d2e69c38b9c4","sql":"1eea7759599e07b4"},"origins":{"code":"ac9edd6d9a5c3c25"},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"f5669a63a4727520"}}', '
select id, amount from "warehouse"."stored"."sales"
 where id > (select max(id) from "warehouse"."stored"."ledger") ', '2026-12-30T06:08:11.377Z');
CREATE TABLE "stored"._whorl_windows(format INTEGER, seq BIGINT, relation VARCHAR, lineage VARCHAR, state VARCHAR, window_start VARCHAR, window_end VARCHAR, row_count BIGINT, built_at VARCHAR);
insert into stored._whorl_windows values
(1, 3, 'windowed', '87701007e3915d4a', 'finished', '1', '2', 1, '2026-12-30T06:08:10.566Z'),
(1, 4, 'windowed', '87701007e3915d4a', 'finished', '2', '3', 1, '2026-12-30T06:08:10.646Z'),
(1, 5, 'windowed', '87701007e3915d4a', 'open', '3', '4', 1, '2026-12-30T06:08:10.709Z');
CREATE TABLE "stored".hashed(id VARCHAR);
comment on table stored.hashed is 'Built by whorl (n0or6pc3, 1 rows)';
insert into stored.hashed values
('PEPPER-OF-TODAYpepper-of-todayNorth');
CREATE TABLE "stored".ledger(id INTEGER, amount INTEGER);
comment on table stored.ledger is 'Built by whorl (0cbyx2vo, 3 rows)';
insert into stored.ledger values
(1, 10),
(2, 20),
(3, 30);
CREATE TABLE "stored".sales(id INTEGER, amount INTEGER);
insert into stored.sales values
(1, 10),
(2, 20),
(3, 30);
CREATE TABLE "stored".seen(id INTEGER, amount INTEGER, dbt_scd_id VARCHAR, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);
comment on table stored.seen is 'Built by whorl (qep2rjhq, 3 rows)';
insert into stored.seen values
(1, 10, '1ddf0fa768d673cb36a348a3b883e2b5', '2026-12-30 06:08:10.729395', '2026-12-30 06:08:10.729395', null),
(2, 20, 'e15e29e492808e50530a19e9417e125c', '2026-12-30 06:08:10.729395', '2026-12-30 06:08:10.729395', null),
(3, 30, 'dcb5503ae56f35ff6582bf594096985b', '2026-12-30 06:08:10.729395', '2026-12-30 06:08:10.729395', null);
CREATE TABLE "stored".shops(id INTEGER, "name" VARCHAR);
comment on table stored.shops is 'Built by whorl (zqx8vfk6, 1 rows)';
insert into stored.shops values
(1, 'North');
CREATE TABLE "stored".ticks(k VARCHAR);
comment on table stored.ticks is 'Built by whorl (i0z0wzh9, 2 rows)';
insert into stored.ticks values
('A5431'),
('A5432');
CREATE TABLE "stored".total(amount HUGEINT);
comment on table stored.total is 'Built by whorl (qp4sn821, 1 rows)';
insert into stored.total values
(60);
CREATE TABLE "stored".windowed(id INTEGER, amount INTEGER);
comment on table stored.windowed is 'Built by whorl (99u293t3, 3 rows)';
insert into stored.windowed values
(1, 10),
(2, 20),
(3, 30);
CREATE VIEW "stored"."passing" AS SELECT *, 'salt-of-today' AS salt FROM warehouse."stored".ledger;
comment on view stored.passing is 'Built by whorl (cjuhxh01)';
