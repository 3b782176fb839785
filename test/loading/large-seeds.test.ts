// DuckDB reads a large, plainly written seed itself. A blank line rules that out, so each file is loaded both ways.
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project } from "../support/project.ts";

const USUAL = {
  small: ["7", "-123456789", '"0"', ""],
  large: ["12345678901", "-3", '""'],
  price: ["1.50", "-0.25", "3", "0.1000000000000000055511151231257827"],
  day: ["2024-02-29", "2000-02-29", "1999-12-31", ""],
  spaced: ["2025-01-31 23:59:59"],
  iso: ["2025-01-31T01:02:03.5Z", "2025-01-31T01:02:03"],
  flag: ["true", "FALSE", "True", ""],
  note: [`é${"x".repeat(600)}`, "null", " ", '"a ""b"", c"', "", "\\N", "#1"],
};
const NAMES = Object.keys(USUAL);
const rowOf = (at: number, odd: Record<string, string> = {}) =>
  Object.entries(USUAL).map(([name, cells]) => odd[name] ?? cells[at % cells.length]);
const START = [NAMES, ...Array.from({ length: 7000 }, (_, at) => rowOf(at))];

async function loadBothWays(lastRow: unknown[], save = (text: string): string | Buffer => text) {
  const text = `${[...START, lastRow].join("\n")}\n`;
  const p = project({ files: { "seeds/one.csv": save(text), "seeds/two.csv": save(`${text}\n`) } });
  return { p, ...(await p.run("seed --debug")) };
}

async function expectAlike(p: ReturnType<typeof project>) {
  const content = (table: string) =>
    p.sql(`select typeof(t), count(*), md5(string_agg(t::varchar order by rowid)) from ${table} as t group by 1`);
  const one = await content("one");
  expect(one[0]?.[1]).toBe(START.length);
  expect(one).toEqual(await content("two"));
}

describe.runIf(engines.includes("duckdb"))("a large seed on duckdb", () => {
  test.each([
    ["as it is", (text: string) => text],
    ["as Windows saves it", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ])("is read by the engine, %s", async (_, save) => {
    const { p, output } = await loadBothWays(rowOf(0), save);
    expect(output).toMatch(/read_csv\('[^']*one\.csv/);
    expect(output).not.toMatch(/read_csv\('[^']*two\.csv/);
    await expectAlike(p);
  });

  test.each([
    { small: "2147483648" },
    { small: "007" },
    { large: "9223372036854775808" },
    { price: "-0.0" },
    { day: "1900-02-29" },
    { day: "2025-04-31" },
    { flag: "null" },
    { note: "'quoted'" },
  ])("has the type and rows that its last row calls for: %o", async (odd) => {
    const { p, code, output } = await loadBothWays(rowOf(0, odd));
    expect(code).toBe(0);
    expect(output).not.toContain("read_csv");
    await expectAlike(p);
  });

  test("is refused at the line that is not UTF-8", async () => {
    const save = (text: string) => Buffer.from(text.replaceAll("é", "e"), "latin1");
    const { output, outcomes } = await loadBothWays(rowOf(0, { note: "ü" }), save);
    expect(outcomes.one).toBe("error");
    expect(output).toMatch(/one\.csv:7002\n.*not UTF-8/);
  });
});
