// What format 1 recorded of a loaded file still keeps it from being appended twice.
import { expect, test } from "vitest";
import { loading } from "../loading/sources.ts";

test("a file is not appended again though its hash was stored masked, and the next delivery is", async () => {
  const p = loading("sqlite", { file: "o.csv", strategy: "append" }, { "o.csv": "id,v\n1,a\n2,b\n" });
  await p.ok("load");
  const [[state]] = await p.sql("select name from sqlite_master where name like '%_whorl_fingerprints'");
  // As a secret variable with the value 7 left it.
  await p.sql(`update "${state}" set format = 1, body = replace(body, '7', '*****')`);
  expect(String(await p.sql(`select body from "${state}"`))).toMatch(/"file":"\w*\*{5}/);
  await p.ok("load");
  expect(await p.rows("orders")).toHaveLength(2);
  p.write({ "o.csv": "id,v\n3,c\n" });
  await p.ok("load");
  expect(await p.rows("orders")).toHaveLength(3);
});
