CREATE TABLE "stored.sales"(id,amount);
insert into "stored.sales" values
(1, 10),
(2, 20),
(3, 30);
CREATE TABLE "stored._whorl_fingerprints" ("format" integer, "seq" bigint, "relation" TEXT, "node" TEXT, "definition" TEXT, "data_version" TEXT, "body" TEXT, "sql" TEXT, "built_at" TEXT);
insert into "stored._whorl_fingerprints" values
(1, 1, 'shops', 'seed.shop.shops', '9bcc77d0f346ecdf', '71fa8e3743f01906', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"85d2fc171d684897:3:1","checksum":"4ad258848c4c5b2b145d8bac","parts":{"config materialized":"\"seed\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config delimiter":"\",\"","session settings":"3f91009772a948f5","rows":"1bd4bf0467522f15"},"origins":{"code":""},"inputs":{}}', null, '2026-12-30T06:08:05.393Z'),
(1, 1, 'hashed', 'model.shop.hashed', '7c6480a13b468278', '42cc134fcc9029ce94bd86c1', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"8f5b9ff75639ef3e:4:1","checksum":"42cc134fcc9029ce94bd86c1","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config pepper":"\"pepper-of-old\"","session settings":"3f91009772a948f5","sql":"c7addb7d06573558"},"origins":{"code":"203a45a0b271c2ba","vars":{"spice":"''pepper-of-old''"},"env":{"PEPPER":"9057f04f6762b46f"}},"inputs":{"stored.shops":"71fa8e3743f01906"}}', '
select ''PEPPER-OF-OLD'' || ''pepper-of-old'' || name as id from "stored.shops"', '2026-12-30T06:08:05.416Z'),
(1, 1, 'ticks', 'source.shop.raw.ticks', '6211bfa9402347c4', '8ca9cedb644b5ac586334c51', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"c0d9ae2363056116:7:2","checksum":"8ca9cedb644b5ac586334c51","parts":{"config load":"#4c96a3a48d098c04","session settings":"3f91009772a948f5"},"origins":{"code":""},"inputs":{},"unsettled":"its last build read something without a version","carried":{"untyped":[],"cursor":{"column":"k","value":"A*****"}}}', null, '2026-12-30T06:08:06.338Z'),
(1, 1, 'ledger', 'model.shop.ledger', 'b467ec8cd1edcf52', '848d195747e826f907a88a4a', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"3e922e7238b61f70:9:3","checksum":"848d195747e826f907a88a4a","parts":{"config materialized":"\"incremental\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"3f91009772a948f5","sql":"b74e4ff7c8a8103b","incremental sql":"05f60f1cbac70a7a"},"origins":{"code":"ac9edd6d9a5c3c25"},"inputs":{"stored.sales":"848d195747e826f907a88a4a"},"unsettled":"it has not run incrementally yet"}', '
select id, amount from "stored.sales"
', '2026-12-30T06:08:06.966Z'),
(1, 1, 'passing', 'model.shop.passing', 'f7ea8c3c7c2d899c', '046ba4b2c564549a', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"view","stamp":"95cf9ca2abae4432","parts":{"config materialized":"\"view\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"3f91009772a948f5","sql":"7db4c0a818aa9eb1"},"origins":{"code":"03abad765968ae72","env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"stored.ledger":"848d195747e826f907a88a4a"},"footprint":{"tables":[[{"text":"stored.ledger","quoted":true}]],"foreignFunctions":[],"unknowns":[],"readsDate":false}}', 'select *, ''salt-of-today'' as salt from "stored.ledger"', '2026-12-30T06:08:06.979Z'),
(1, 1, 'windowed', 'model.shop.windowed', 'cbaad90d9ef06742', 'ff3213a3cebaaba0', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"3190aeaa69f910c3:13:1","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"3f91009772a948f5","sql":"b5b3aa2a35711cfe","incremental sql":"b5b3aa2a35711cfe"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"stored.sales":"848d195747e826f907a88a4a"},"unsettled":"its last build stopped between two batches","carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"1cce6610ebe11344"}}', '
select id, amount from "stored.sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:07.001Z'),
(1, 2, 'windowed', 'model.shop.windowed', 'cbaad90d9ef06742', 'ff3213a3cebaaba0', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"3190aeaa69f910c3:13:2","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"3f91009772a948f5","sql":"b5b3aa2a35711cfe","incremental sql":"b5b3aa2a35711cfe"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"stored.sales":"848d195747e826f907a88a4a"},"unsettled":"its last build stopped between two batches","carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"1cce6610ebe11344"}}', '
select id, amount from "stored.sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:07.028Z'),
(1, 3, 'windowed', 'model.shop.windowed', 'cbaad90d9ef06742', '848d195747e826f907a88a4a', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"3190aeaa69f910c3:13:3","checksum":"848d195747e826f907a88a4a","parts":{"config materialized":"\"incremental\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config cursor":"\"id\"","config cursor_type":"\"integer\"","session settings":"3f91009772a948f5","sql":"b5b3aa2a35711cfe","incremental sql":"b5b3aa2a35711cfe"},"origins":{"code":"7b84454f32a59698","vars":{"floor":"0"},"env":{"SALT":"7c3f5a0b787d37e5"}},"inputs":{"stored.sales":"848d195747e826f907a88a4a"},"carried":{"type":"integer","column":"id","parents":{},"inlined":"ef46db3751d8e999","lineage":"1cce6610ebe11344","rows":3}}', '
select id, amount from "stored.sales"
where amount > 0 and ''salt-of-today'' <> ''''', '2026-12-30T06:08:07.032Z'),
(1, 1, 'seen', 'snapshot.shop.seen', 'b026712acdb7b3c4', 'b1243a0e904785fe728b61af', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"ed8e957b31905223:15:3","checksum":"b1243a0e904785fe728b61af","parts":{"config materialized":"\"snapshot\"","config lookback":"1","config unique_key":"\"id\"","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config strategy":"\"check\"","config check_cols":"[\"amount\"]","config snapshot_meta_column_names":"#b81807948a743267","session settings":"3f91009772a948f5","sql":"b74e4ff7c8a8103b"},"origins":{"code":"af0a75ea74d45b7a"},"inputs":{"stored.sales":"848d195747e826f907a88a4a"}}', '

select id, amount from "stored.sales"', '2026-12-30T06:08:07.045Z'),
(1, 2, 'hashed', 'model.shop.hashed', '4467164c23625a3f', '023eb7154caa8ab8bc1f1f51', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"8f5b9ff75639ef3e:16:1","checksum":"023eb7154caa8ab8bc1f1f51","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","config pepper":"\"pepper-of-today\"","session settings":"3f91009772a948f5","sql":"ecbaedd25e752ec1"},"origins":{"code":"203a45a0b271c2ba","vars":{"spice":"''pepper-of-today''"},"env":{"PEPPER":"7e8d0b048b85add3"}},"inputs":{"stored.shops":"71fa8e3743f01906"}}', '
select ''PEPPER-OF-TODAY'' || ''pepper-of-today'' || name as id from "stored.shops"', '2026-12-30T06:08:07.063Z'),
(1, 1, 'total', 'model.shop.total', '18807ecc4e7925f8', '95e1520626c6efadc02951b1', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"7ef2d36cbb289830:17:1","checksum":"95e1520626c6efadc02951b1","parts":{"config materialized":"\"table\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"3f91009772a948f5","sql":"04a9a4769799748d"},"origins":{"code":"471ef9eabb840453","vars":{"rate":"1"}},"inputs":{"stored.passing":"11a315019e381e59"}}', '
select sum(amount) * 1 as amount from "stored.passing"', '2026-12-30T06:08:07.070Z'),
(1, 1, 'check:test.shop.not_null_total_amount.67793498b3', 'test.shop.not_null_total_amount.67793498b3', 'abd4d783532e1e91', 'e238562b07c554fe', '{}', null, '2026-12-30T06:08:07.073Z'),
(1, 2, 'ledger', 'model.shop.ledger', 'b467ec8cd1edcf52', '848d195747e826f907a88a4a', '{"builder":{"project":"shop","target":"dev","schema":"stored"},"kind":"table","stamp":"3e922e7238b61f70:9:3","checksum":"848d195747e826f907a88a4a","parts":{"config materialized":"\"incremental\"","config lookback":"1","config on_schema_change":"\"ignore\"","config on_configuration_change":"\"apply\"","session settings":"3f91009772a948f5","incremental sql":"05f60f1cbac70a7a","sql":"b74e4ff7c8a8103b"},"origins":{"code":"ac9edd6d9a5c3c25"},"inputs":{"stored.sales":"848d195747e826f907a88a4a"}}', '
select id, amount from "stored.sales"
 where id > (select max(id) from "stored.ledger") ', '2026-12-30T06:08:07.549Z');
CREATE TABLE "stored.shops" ("id" integer, "name" TEXT);
insert into "stored.shops" values
(1, 'North');
CREATE TABLE "stored.ticks"("k" TEXT);
insert into "stored.ticks" values
('A5431'),
('A5432');
CREATE TABLE "stored.ledger"(id,amount);
insert into "stored.ledger" values
(1, 10),
(2, 20),
(3, 30);
CREATE TABLE "stored._whorl_windows" ("format" integer, "seq" bigint, "relation" TEXT, "lineage" TEXT, "state" TEXT, "window_start" TEXT, "window_end" TEXT, "row_count" bigint, "built_at" TEXT);
insert into "stored._whorl_windows" values
(1, 3, 'windowed', '1cce6610ebe11344', 'finished', '1', '2', 1, '2026-12-30T06:08:07.000Z'),
(1, 4, 'windowed', '1cce6610ebe11344', 'finished', '2', '3', 1, '2026-12-30T06:08:07.012Z'),
(1, 5, 'windowed', '1cce6610ebe11344', 'open', '3', '4', 1, '2026-12-30T06:08:07.031Z');
CREATE TABLE "stored.windowed"(
  id,
  amount
);
insert into "stored.windowed" values
(1, 10),
(2, 20),
(3, 30);
CREATE TABLE "stored.seen"(
  id,
  amount,
  dbt_scd_id,
  dbt_updated_at,
  dbt_valid_from,
  dbt_valid_to
);
insert into "stored.seen" values
(1, 10, '8196a570854b5db27acf45307a59cfe9', '2026-12-30 06:08:07.043', '2026-12-30 06:08:07.043', null),
(2, 20, 'c9a6e3967b7babf43d755c606e288530', '2026-12-30 06:08:07.043', '2026-12-30 06:08:07.043', null),
(3, 30, '7e354ae78139e0159e993e79cbc01c55', '2026-12-30 06:08:07.043', '2026-12-30 06:08:07.043', null);
CREATE TABLE "stored.hashed"(id);
insert into "stored.hashed" values
('PEPPER-OF-TODAYpepper-of-todayNorth');
CREATE TABLE "stored.total"(amount);
insert into "stored.total" values
(60);
CREATE VIEW "stored.passing" as select *, 'salt-of-today' as salt from "stored.ledger";
CREATE INDEX _whorl_last on "stored._whorl_fingerprints" (seq) where 0;
