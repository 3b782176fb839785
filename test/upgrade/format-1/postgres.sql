create table stored._whorl_fingerprints (format integer, seq bigint, relation text, node text, definition text, data_version text, body text, sql text, built_at text);
insert into stored._whorl_fingerprints values
(1, '1', 'shops', 'seed.shop.shops', 'a809e3453d64aec6', 'a6e78e59b5f4c652', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26655:2bc874b2:26655:1:0","checksum":"7450c3d0bea52057","parts":{"config materialized":"\"seed\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config delimiter":"\",\"","session settings":"e652a847aea81a1e","rows":"1bd4bf0467522f15"},"origins":{"code":""},"inputs":{}}', null, '2026-12-30T06:08:12.818Z'),
(1, '1', 'hashed', 'model.shop.hashed', '9da2d2d3415bffc3', '3c2161a3d959e728', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26660:cdbeb7de:26660:1:0","checksum":"3c2161a3d959e728","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config pepper":"\"pepper-of-old\"","session settings":"e652a847aea81a1e","sql":"0b6e0b19a07f786b"},"origins":{"code":"203a45a0b271c2ba","vars":{"spice":"''pepper-of-old''"},"env":{"PEPPER":"9057f04f6762b46f"}},"inputs":{"\"warehouse\".\"stored\".\"shops\"":"a6e78e59b5f4c652"}}', '
select ''PEPPER-OF-OLD'' || ''pepper-of-old'' || name as id from "warehouse"."stored"."shops"', '2026-12-30T06:08:12.841Z'),
(1, '1', 'ticks', 'source.shop.raw.ticks', '43a4d9f71a246c11', 'f8052741abe0efbb', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26665:0830db28:26665:2:0","checksum":"f8052741abe0efbb","parts":{"config load":"#4c96a3a48d098c04","session settings":"e652a847aea81a1e"},"origins":{"code":""},"inputs":{},"unsettled":"its last build read something without a version","carried":{"untyped":[],"cursor":{"column":"k","value":"A*****"}}}', null, '2026-12-30T06:08:13.639Z'),
(1, '1', 'ledger', 'model.shop.ledger', '3c4acf08830eb922', '2b7ad454b7686708', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26670:d32fc9c1:26670:3:0","checksum":"2b7ad454b7686708","parts":{"config materialized":"\"incremental\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"e652a847aea81a1e","sql":"1eea7759599e07b4","incremental sql":"5023d2e69c38b9c4"},"origins":{"code":"ac9edd6d9a5c3c25"},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"2b7ad454b7686708"},"unsettled":"it has not run incrementally yet"}', '
select id, amount from "warehouse"."stored"."sales"
', '2026-12-30T06:08:14.179Z'),
(1, '1', 'passing', 'model.shop.passing', '54377d8f1a927ee4', '3825504ac50d27ba', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"view","stamp":"26673:17d20157:0:10486","parts":{"config materialized":"\"view\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"e652a847aea81a1e","sql":"1e6504a05982b7dd"},"origins":{"code":"03abad765968ae72","env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"ledger\"":"2b7ad454b7686708"},"footprint":{"tables":[[{"text":"warehouse","quoted":true},{"text":"stored","quoted":true},{"text":"ledger","quoted":true}]],"foreignFunctions":[],"unknowns":[],"readsDate":false}}', 'select *, ''salt-of-today'' as salt from "warehouse"."stored"."ledger"', '2026-12-30T06:08:14.214Z'),
(1, '1', 'windowed', 'model.shop.windowed', '69380b5235c551ee', '6c06deed6d32fd23', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26682:d32fc9c1:26682:1:0","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"e652a847aea81a1e","sql":"02c8c314ae165c4b","incremental sql":"02c8c314ae165c4b"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"2b7ad454b7686708"},"unsettled":"its last build stopped between two batches","carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"bf4782029b24f582"}}', '
select id, amount from "warehouse"."stored"."sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:14.279Z'),
(1, '2', 'windowed', 'model.shop.windowed', '69380b5235c551ee', '6c06deed6d32fd23', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26682:d32fc9c1:26682:2:0","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"e652a847aea81a1e","sql":"02c8c314ae165c4b","incremental sql":"02c8c314ae165c4b"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"2b7ad454b7686708"},"unsettled":"its last build stopped between two batches","carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"bf4782029b24f582"}}', '
select id, amount from "warehouse"."stored"."sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:14.305Z'),
(1, '3', 'windowed', 'model.shop.windowed', '69380b5235c551ee', '2b7ad454b7686708', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26682:d32fc9c1:26682:3:0","checksum":"2b7ad454b7686708","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"e652a847aea81a1e","sql":"02c8c314ae165c4b","incremental sql":"02c8c314ae165c4b"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"2b7ad454b7686708"},"carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"bf4782029b24f582","rows":3}}', '
select id, amount from "warehouse"."stored"."sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:14.345Z'),
(1, '1', 'seen', 'snapshot.shop.seen', '24602a28eff8dde7', '2fd58524fd1ccdc9', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26694:d0663744:26694:3:0","checksum":"2fd58524fd1ccdc9","parts":{"config materialized":"\"snapshot\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config strategy":"\"check\"","config check_cols":"[\"amount\"]","config snapshot_meta_column_names":"#b81807948a743267","session settings":"e652a847aea81a1e","sql":"1eea7759599e07b4"},"origins":{"code":"06c11a865ab31420"},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"2b7ad454b7686708"}}', '

select id, amount from "warehouse"."stored"."sales"', '2026-12-30T06:08:14.380Z'),
(1, '2', 'hashed', 'model.shop.hashed', 'd20e5da2f3f304bc', '2fd6135b750453ec', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26660:cdbeb7de:26660:2:1","checksum":"2fd6135b750453ec","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config pepper":"\"pepper-of-today\"","session settings":"e652a847aea81a1e","sql":"e6d18e9748a00200"},"origins":{"code":"203a45a0b271c2ba","vars":{"spice":"''pepper-of-today''"},"env":{"PEPPER":"7e8d0b048b85add3"}},"inputs":{"\"warehouse\".\"stored\".\"shops\"":"a6e78e59b5f4c652"}}', '
select ''PEPPER-OF-TODAY'' || ''pepper-of-today'' || name as id from "warehouse"."stored"."shops"', '2026-12-30T06:08:14.434Z'),
(1, '1', 'total', 'model.shop.total', 'cedca48af443e2ef', '55c6982ae95f41bd', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26704:9982c66f:26704:1:0","checksum":"55c6982ae95f41bd","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"e652a847aea81a1e","sql":"74a62d785d8237cb"},"origins":{"code":"471ef9eabb840453","vars":{"rate":"1"}},"inputs":{"\"warehouse\".\"stored\".\"passing\"":"1026bdcc7387000a"}}', '
select sum(amount) * 1 as amount from "warehouse"."stored"."passing"', '2026-12-30T06:08:14.466Z'),
(1, '1', 'check:test.shop.not_null_total_amount.67793498b3', 'test.shop.not_null_total_amount.67793498b3', 'e530e08ea14acac4', '6c81b26d4b307ccc', '{}', null, '2026-12-30T06:08:14.471Z'),
(1, '2', 'ledger', 'model.shop.ledger', '3c4acf08830eb922', '2b7ad454b7686708', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"26670:d32fc9c1:26670:3:0","checksum":"2b7ad454b7686708","parts":{"config materialized":"\"incremental\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"e652a847aea81a1e","incremental sql":"5023d2e69c38b9c4","sql":"1eea7759599e07b4"},"origins":{"code":"ac9edd6d9a5c3c25"},"inputs":{"\"warehouse\".\"stored\".\"sales\"":"2b7ad454b7686708"}}', '
select id, amount from "warehouse"."stored"."sales"
 where id > (select max(id) from "warehouse"."stored"."ledger") ', '2026-12-30T06:08:14.954Z');
create table stored._whorl_windows (format integer, seq bigint, relation text, lineage text, state text, window_start text, window_end text, row_count bigint, built_at text);
insert into stored._whorl_windows values
(1, '3', 'windowed', 'bf4782029b24f582', 'finished', '1', '2', '1', '2026-12-30T06:08:14.269Z'),
(1, '4', 'windowed', 'bf4782029b24f582', 'finished', '2', '3', '1', '2026-12-30T06:08:14.298Z'),
(1, '5', 'windowed', 'bf4782029b24f582', 'open', '3', '4', '1', '2026-12-30T06:08:14.331Z');
create table stored.hashed (id text);
insert into stored.hashed values
('PEPPER-OF-TODAYpepper-of-todayNorth');
create table stored.ledger (id integer, amount integer);
insert into stored.ledger values
(1, 10),
(2, 20),
(3, 30);
create table stored.sales (id integer, amount integer);
insert into stored.sales values
(1, 10),
(2, 20),
(3, 30);
create table stored.seen (id integer, amount integer, dbt_scd_id text, dbt_updated_at timestamp without time zone, dbt_valid_from timestamp without time zone, dbt_valid_to timestamp without time zone);
insert into stored.seen values
(1, 10, '9546753f9cf11bee9d346eb07226b25e', '2026-12-30 06:08:14.35583', '2026-12-30 06:08:14.35583', null),
(2, 20, 'd4774beb218ca788357cea084f7b7b45', '2026-12-30 06:08:14.35583', '2026-12-30 06:08:14.35583', null),
(3, 30, 'b9c9bb5bf390136a53ae5fc11e9a1238', '2026-12-30 06:08:14.35583', '2026-12-30 06:08:14.35583', null);
create table stored.shops (id integer, name text);
insert into stored.shops values
(1, 'North');
create table stored.ticks (k text);
insert into stored.ticks values
('A5431'),
('A5432');
create table stored.total (amount bigint);
insert into stored.total values
('60');
create table stored.windowed (id integer, amount integer);
insert into stored.windowed values
(1, 10),
(2, 20),
(3, 30);
create view stored.passing as  SELECT ledger.id,
    ledger.amount,
    'salt-of-today'::text AS salt
   FROM stored.ledger;
