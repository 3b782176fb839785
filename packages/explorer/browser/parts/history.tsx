// A node's latest writes, as `whorl history NODE` lists them.
import type { JSX } from "preact";
import type { NodeWrite, WriteHistory } from "../../src/site-runs.ts";
import { type Item, site } from "../data.ts";
import { counted, rowCountsText, timeText } from "../format.ts";

function Write({ write, history }: { readonly write: NodeWrite; readonly history: WriteHistory }): JSX.Element {
  const { id, at, command, user, commit } = history.runs[write.run] as WriteHistory["runs"][number];
  return (
    <tr>
      <td>
        {timeText(at)}
        <small>{[`run ${id}`, user, commit && `commit ${commit}`].filter(Boolean).join(" · ")}</small>
      </td>
      <td>
        <code>{command}</code>
      </td>
      <td>{write.reason}</td>
      <td>
        {rowCountsText(write.rows)}
        {write.undoUntil && <small>undo until {timeText(write.undoUntil)}</small>}
      </td>
    </tr>
  );
}

function absenceText({ error, isCut, runs }: WriteHistory): string | undefined {
  if (error) return `The history could not be read: ${error}`;
  return isCut ? `None of the last ${counted(runs.length, "run")} wrote it.` : undefined;
}

export function History({ item }: { readonly item: Item }): JSX.Element | null {
  const { history } = site;
  const { writes, name, type, kind } = item;
  const isWritten = ["model", "seed", "snapshot"].includes(type) && kind !== "ephemeral";
  const absence = history && isWritten && absenceText(history);
  if (!history || !(writes || absence)) return null;
  return (
    <section aria-label="History">
      <header>
        <h2>History</h2>
        <span class="muted">
          The latest from <code>whorl history {name}</code>
        </span>
      </header>
      {writes ? (
        <div class="card scrolls">
          <table class="writes">
            <thead>
              <tr>
                <th>When</th>
                <th>Command</th>
                <th>Why</th>
                <th>Rows</th>
              </tr>
            </thead>
            <tbody>
              {writes.map((write) => (
                <Write key={write.run} write={write} history={history} />
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <p class="muted">{absence}</p>
      )}
    </section>
  );
}
