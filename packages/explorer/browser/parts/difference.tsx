// The rows that a unit test expected, above those that it found instead.
import { h, type JSX } from "preact";
import type { RowDifference, RowSample } from "../../src/site-runs.ts";
import { counted } from "../format.ts";

/** A value is marked if no row of the other side has it in that column. */
function rowsOf(
  side: "Expected" | "Actual",
  { rows = [] }: RowSample,
  { rows: others = [] }: RowSample,
): JSX.Element[] {
  return rows.map((row) => {
    const cells = row.map((value, at) => {
      const text = value === null ? h("i", null, "null") : value;
      const differs = others.length > 0 && others.every((other) => other[at] !== value);
      return h("td", null, differs ? h("mark", null, text) : text);
    });
    return h("tr", { class: side.toLowerCase() }, h("th", { scope: "row" }, side), ...cells);
  });
}

function leftOut(side: string, { count, rows }: RowSample): string[] {
  const more = count - (rows?.length ?? 0);
  return more > 0 ? [counted(more, `${rows ? "more " : ""}${side} row`)] : [];
}

export function Difference({ of }: { readonly of?: RowDifference }): JSX.Element | null {
  if (!of) return null;
  const { columns, expected, actual } = of;
  const rows = [...rowsOf("Expected", expected, actual), ...rowsOf("Actual", actual, expected)];
  const hidden = [...leftOut("expected", expected), ...leftOut("actual", actual)];
  return (
    <div class="difference">
      {rows.length > 0 && (
        <div class="scrolls">
          <table class="grid" aria-label="Rows that differ">
            <thead>{h("tr", null, h("td", null), ...columns.map((name) => h("th", { scope: "col" }, name)))}</thead>
            {h("tbody", null, ...rows)}
          </table>
        </div>
      )}
      {hidden.length > 0 && (
        <p class="muted">
          Not shown: {hidden.join(" and ")}.
          {!actual.rows && (
            <>
              {" "}
              The test reads more than its fixtures, so its rows may be real ones. <code>whorl test</code> prints them.
            </>
          )}
        </p>
      )}
    </div>
  );
}
