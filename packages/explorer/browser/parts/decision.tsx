// What last became of a node and why, with the evidence and what has happened since.
import type { JSX } from "preact";
import type { Decision } from "../../src/site-runs.ts";
import type { Item } from "../data.ts";
import { durationText, timeText } from "../format.ts";
import { explanation, itemsAt, laterPhrase, listOf } from "../wording.ts";
import { Code } from "./code.tsx";
import { Difference } from "./difference.tsx";
import { FaultLines } from "./fault.tsx";
import { Badge, causeOf } from "./state.tsx";
import { Words } from "./words.tsx";

function wentWell({ state }: Decision): boolean {
  return state === "built" || state === "unchanged" || state === "passed";
}

/** How some engines end a message: a line of the statement, and under it a `^` that needs a fixed-width font. */
const POINTED_LINE = /\n+(LINE \d+: .*\n *\^)\s*$/;

/** Why it ended as it did, and what has happened since. */
export function DecisionDetails({ decision }: { readonly decision: Decision }): JSX.Element {
  const { fault, difference, withholds = [], since = [] } = decision;
  const [message, pointedLine] = decision.message?.split(POINTED_LINE) ?? [];
  return (
    <>
      {!wentWell(decision) && (
        <p class="cause">
          <Words phrase={explanation({ ...decision, message })} />
        </p>
      )}
      {pointedLine && <pre class="pointed">{pointedLine}</pre>}
      <FaultLines fault={fault} />
      <Difference of={difference} />
      {withholds.length > 0 && (
        <p>
          <Words
            phrase={["It failed on the new rows of ", ...listOf(itemsAt(withholds)), ", which are not published."]}
          />
        </p>
      )}
      {since.map((note) => (
        <p key={`${note.kind} ${note.at}`} class="later">
          <Words phrase={[...laterPhrase(note), "."]} /> <small>{timeText(note.at)}</small>
        </p>
      ))}
    </>
  );
}

/** The last command may have met the same error, and then its card shows it. */
export function CompileFault({ item: { fault, faultDetails, decision } }: { readonly item: Item }): JSX.Element | null {
  if (fault === undefined || fault === decision?.message) return null;
  return (
    <section class="card decision uncompiled" aria-label="Compilation">
      <div class="row">
        <Badge state="uncompiled" />
        <code class="muted">whorl docs generate</code>
      </div>
      <p class="cause">{fault}</p>
      <FaultLines fault={faultDetails} />
    </section>
  );
}

export function LastDecision({ item }: { readonly item: Item }): JSX.Element | null {
  const { decision } = item;
  if (!decision) return null;
  const { command, at, duration, reasons, message, query, kept } = decision;
  const state = item.state === "uncompiled" ? decision.state : item.state;
  const unchanged = reasons.join() === "unchanged";
  return (
    <section class={`card decision ${state}`} aria-label="Last decision">
      <div class="row">
        <Badge state={state} />
        {state !== decision.state && <Badge state={decision.state} />}
        <span class="muted">
          <code>whorl {command}</code> · {timeText(at)}
          {duration > 0 && ` · ${durationText(duration)}`}
        </span>
      </div>
      {state !== decision.state && (
        <p class="cause">
          <Words phrase={causeOf(item)} />
        </p>
      )}
      <DecisionDetails decision={decision} />
      {state === "withheld" && (
        <p>
          The new rows are not published.
          {kept && (
            <>
              {" "}
              They were kept in <code>{kept}</code>.
            </>
          )}
        </p>
      )}
      {unchanged && <p>Skipped, as neither its definition nor anything that it reads had changed.</p>}
      {!unchanged && reasons.length > 0 && (
        <>
          <p class="muted">Why it ran</p>
          <ul>
            {reasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </>
      )}
      {wentWell(decision) && reasons.length === 0 && message && <p>{message}</p>}
      {query && (
        <>
          <p class="muted">A query for the bad rows</p>
          <Code text={query} />
        </>
      )}
    </section>
  );
}
