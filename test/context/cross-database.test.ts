// The `dbt.*` macros as a model calls them, on every engine. test/engines/macros.test.ts has each one's edge cases.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { rendered } from "./rendered.ts";

const day = (text: string) => `dbt.cast("'${text}'", 'date')`;
const text = (call: string) => `{{ dbt.cast(${call}, dbt.type_string()) }}`;

describe.each(usualEngines)("%s", (engine) => {
  test("they take dbt's keyword arguments, lists and one another's results", async () => {
    const calls = {
      [`dbt.datediff(first_date=${day("2024-01-31")}, second_date=${day("2024-03-01")}, datepart='month')`]: "2",
      [`dbt.last_day(date=${day("2024-02-03")}, datepart='month')`]: "2024-02-29",
      "dbt.concat([\"'a'\", dbt.right(string_text=\"'xyz'\", length_expression=2)])": "ayz",
      "dbt.split_part(string_text=\"'a-b'\", delimiter_text=\"'-'\", part_number=2)": "b",
      "dbt.listagg(measure=\"'a'\", order_by_clause=none, limit_num=none)": "a",
      'dbt.length(dbt.string_literal(dbt.escape_single_quotes("it\'s")))': "4",
      "dbt.string_literal(dbt.escape_single_quotes(none))": "None",
      "dbt.cast(\"'7'\", api.Column.translate_type('integer'))": "7",
    };
    const columns = Object.keys(calls).map((call, at) => `${text(call)} as c${at}`);
    const shop = project({ engine, files: { "models/calls.sql": `select ${columns.join(",\n")}` } });
    await shop.ok("run");
    expect(await shop.rows("calls")).toEqual([Object.values(calls)]);
  });

  test("series and date spines", async () => {
    const summary =
      "select count(distinct generated_number) as n, min(generated_number) as lo, max(generated_number) as hi";
    const sizes = [1, 10, 11, 1234];
    const shop = project({
      engine,
      files: {
        "models/series.sql": sizes
          .map((n) => `${summary} from ({{ dbt.generate_series(${n}) }}) s`)
          .join(" union all "),
        "models/days.sql": `select substr(${text("'date_day'")}, 1, 10) as d
          from ({{ dbt.date_spine('day', ${day("2024-02-27")}, ${day("2024-03-02")}) }}) s`,
      },
    });
    await shop.ok("run");
    expect(await shop.rows("series")).toEqual(sizes.map((n) => [n, 1, n]));
    expect((await shop.rows("days")).flat()).toEqual(["2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01"]);
    expect((await shop.ok("run")).ran).toEqual([]);
  });
});

test("ranges of days, and differences of grants", async () => {
  expect(
    await rendered(project({ engine: "sqlite" }), {
      days: "{{ dates_in_range('2024-02-28', '2024-03-01', in_fmt='%Y-%m-%d') }} {{ partition_range('20240101') }}",
      powers: "{{ dbt.get_powers_of_two(1) }} {{ dbt.get_powers_of_two(8) }} {{ dbt.get_powers_of_two(9) }}",
      grants:
        "{{ diff_of_two_dicts({'select': ['A', 'b'], 'insert': ['c'], 'x': ['d']}, {'SELECT': ['a'], 'x': ['D']}) }}",
    }),
  ).toEqual({
    days: "['20240228', '20240229', '20240301'] ['20240101']",
    powers: "1 3 4",
    grants: "{'select': ['b'], 'insert': ['c']}",
  });
});
