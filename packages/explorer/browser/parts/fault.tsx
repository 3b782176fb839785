// Where an error is, the line there, and what to do about it.
import type { JSX } from "preact";
import type { Fault } from "../../src/site-runs.ts";
import { items } from "../data.ts";
import { itemHref } from "../route.ts";

export function FaultLines({ fault }: { readonly fault?: Fault }): JSX.Element | null {
  if (!fault) return null;
  const { place, entry = -1, sourceLine, isEdited, hint } = fault;
  const owner = items[entry];
  return (
    <div class="fault">
      {place && (
        <p>
          <code>{owner ? <a href={itemHref(owner)}>{place}</a> : place}</code>
          {isEdited && <span class="muted"> The file has been edited since. This was the line:</span>}
        </p>
      )}
      {sourceLine?.trim() && <samp>{sourceLine.trim()}</samp>}
      {hint && (
        <p class="hint">
          <strong>Hint:</strong> {hint}
        </p>
      )}
    </div>
  );
}
