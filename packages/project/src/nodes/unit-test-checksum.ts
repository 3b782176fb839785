// A unit test's checksum as dbt makes it, so that `state:modified` works against dbt's manifests.
import type { Fixture, JsonObject, UnitTestNode } from "@whorl/core";
import { pythonRepr, recordRepr, sha256 } from "./python-text.ts";

const FORMATS = { dict: "Dict", csv: "CSV", sql: "SQL" };

export function unitTestChecksum(
  { model, given, expect, overrides }: Pick<UnitTestNode, "model" | "given" | "expect" | "overrides">,
  versions: JsonObject | null,
): string {
  const inputs = given.map((each) =>
    recordRepr("UnitTestInputFixture", { input: pythonRepr(each.input), ...fieldsOf(each) }),
  );
  const parts = [
    model,
    optionalRecord("UnitTestNodeVersions", versions),
    `[${inputs.join(", ")}]`,
    recordRepr("UnitTestOutputFixture", fieldsOf(expect)),
    optionalRecord("UnitTestOverrides", overrides),
    ...given.filter(({ fixture }) => fixture).map(({ rows }) => (typeof rows === "string" ? rows : rowsRepr(rows))),
  ];
  return sha256(parts.join("-"));
}

function optionalRecord(name: string, fields: JsonObject | null): string {
  if (!fields) return "None";
  return recordRepr(name, Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, pythonRepr(value)])));
}

function fieldsOf({ rows, format, fixture }: Fixture): Record<string, string> {
  return {
    rows: rowsRepr(rows),
    format: `<UnitTestFormat.${FORMATS[format]}: '${format}'>`,
    fixture: pythonRepr(fixture),
  };
}

/** dbt swaps the first row without a null to the front. */
function rowsRepr(rows: Fixture["rows"]): string {
  if (typeof rows === "string") return pythonRepr(rows);
  const full = Math.max(
    0,
    rows.findIndex((row) => !Object.values(row).includes(null)),
  );
  return pythonRepr(rows.map((row, index) => (index === 0 ? rows[full] : index === full ? rows[0] : row) ?? row));
}
