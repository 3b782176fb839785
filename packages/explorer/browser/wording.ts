// Decisions in words. A phrase names items, which a page draws as links.
import type { Decision, LaterNote } from "../src/site-runs.ts";
import { type Item, items } from "./data.ts";

export type Phrase = readonly (string | Item | { readonly command: string })[];

const NAMES_SHOWN = 3;

export function itemsAt(entries: readonly number[] = []): Item[] {
  return entries.map((entry) => items[entry] as Item);
}

export function plainText(phrase: Phrase): string {
  return phrase
    .map((part) => (typeof part === "string" ? part : "command" in part ? part.command : part.name))
    .join("");
}

export function listOf(all: readonly Item[]): Phrase {
  const shown = all.slice(0, NAMES_SHOWN).flatMap((item, at) => (at === 0 ? [item] : [", ", item]));
  return all.length > NAMES_SHOWN ? [...shown, " and more"] : shown;
}

/** With each item in the place of its name. */
function linked(text: string, named: readonly Item[]): Phrase {
  return text.split(/([^\s,]+)/).map((word) => named.find(({ name }) => name === word) ?? word);
}

/** Why it ended as it did. */
export function explanation({ state, message = "", reasons, causes, oldRowsOf }: Decision): Phrase {
  const [named, old] = [itemsAt(causes), listOf(itemsAt(oldRowsOf))];
  const onOldRows = old.length > 0 ? [", on the old rows of ", ...old] : [];
  switch (state) {
    case "blocked":
      return named.length > 0
        ? ["Blocked by ", ...listOf(named)]
        : ["Blocked by a node that the project no longer has"];
    case "skipped":
      return named.length > 0
        ? ["The run stopped after ", ...listOf(named), " failed"]
        : [message || "The run did not reach it"];
    case "waived":
      return [`Waived. ${message}`, ...onOldRows];
    case "old-pass":
      return old.length > 0 ? ["It passed on the old rows of ", ...old] : ["It passed on rows that have been replaced"];
    case "failed":
    case "withheld":
    case "warned":
      return [...(named.length > 0 ? linked(message, named) : [message]), ...onOldRows];
    default:
      return [reasons.join("; ")];
  }
}

export function laterPhrase({ kind, command, entries, state, message }: LaterNote): Phrase {
  const names = listOf(itemsAt(entries));
  const later = ["A later ", { command }];
  switch (kind) {
    case "old rows":
      return ["In a later ", { command }, ` it ${state}, but on the old rows of `, ...names];
    case "written":
      return names.length > 0 ? [...later, " wrote ", ...names, " without this audit"] : [...later, " wrote it"];
    case "unchanged":
      return [...later, " found ", ...names, " unchanged, without this audit"];
    case "skipped":
      return names.length > 0 ? [...later, " skipped it, because of ", ...names] : [...later, " did not reach it"];
    case "not written":
      return [...later, ` left its rows as they were${message ? `. ${message}` : ""}`];
  }
}
