// A list of nodes or checks, each with why it is in its state. A long one is cut short until the rest is asked for.
import type { JSX } from "preact";
import type { Item } from "../data.ts";
import { useRemembered } from "../visits.ts";
import { ItemLink, isTrouble, reasonOf, STATES, worstFirst } from "./state.tsx";

const SHOWN = 25;

export function ItemTable({ title, of }: { readonly title: string; readonly of: readonly Item[] }): JSX.Element | null {
  const [whole, setWhole] = useRemembered(`all of ${title}`, false);
  if (of.length === 0) return null;
  return (
    <section>
      <header>
        <h2>{title}</h2>
        {of.length > SHOWN && (
          <button type="button" onClick={() => setWhole(!whole)}>
            {whole ? "Show fewer" : `Show all ${of.length.toLocaleString()}`}
          </button>
        )}
      </header>
      <div class="card scrolls">
        <table class="items" aria-label={title}>
          <tbody>
            {of
              .toSorted(worstFirst)
              .slice(0, whole ? undefined : SHOWN)
              .map((item) => (
                <tr key={item.id}>
                  <td>
                    <ItemLink item={item} />
                  </td>
                  <td class="type">{item.kind}</td>
                  <td class="muted">
                    {isTrouble(item) || item.state === "blocked" ? reasonOf(item) : STATES[item.state].label}
                  </td>
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
