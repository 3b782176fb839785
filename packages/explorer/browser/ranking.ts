// Search: every word must be found, and a match in a name counts for more than one in a description or in SQL.
import type { Column, Item } from "./data.ts";

export interface Match {
  readonly item: Item;
  readonly column?: Column;
  /** Where it was found, when that is not the name. */
  readonly where?: Field;
}

interface Field {
  readonly label: string;
  readonly text: string;
  readonly lower: string;
}

interface Candidate extends Match {
  readonly name: string;
  /** Further texts, the weightiest first. */
  readonly fields: readonly Field[];
}

function candidatesOf(item: Item): Candidate[] {
  const fieldsOf = (texts: Readonly<Record<string, string | undefined>>): Field[] =>
    Object.entries(texts).map(([label, text = ""]) => ({ label, text, lower: text.toLowerCase() }));
  const { description, file, code } = item;
  return [
    {
      item,
      name: item.name.toLowerCase(),
      fields: fieldsOf({ tag: item.tags.join(" "), description, file, SQL: code }),
    },
    ...item.columns.map((column) => ({
      item,
      column,
      name: column.name.toLowerCase(),
      fields: fieldsOf({ table: item.name, description: column.description }),
    })),
  ];
}

/** Lower is better; undefined is no match. */
function rank({ item, column, name, fields }: Candidate, words: readonly string[]): [number, Field?] | undefined {
  let cost = item.checks ? 4 : column ? 1.5 : 0;
  let where: Field | undefined;
  let own = !column;
  for (const word of words) {
    if (name.includes(word)) {
      cost += name === word ? 0 : name.startsWith(word) ? 1 : 2;
      own = true;
      continue;
    }
    const at = fields.findIndex(({ lower }) => lower.includes(word));
    const field = fields[at];
    if (!field) return undefined;
    cost += field.label === "table" ? 1 : 7 + at;
    if (field.label !== "table") [where, own] = [field, true];
  }
  // A table's name narrows down its columns, but does not find them all.
  return own ? [cost + name.length / 1000, where] : undefined;
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[^\s.]+/g) ?? [];
}

export function createSearch(items: readonly Item[]): (text: string) => Match[] {
  let candidates: Candidate[] | undefined;
  return (text) => {
    const words = wordsOf(text);
    if (words.length === 0) return [];
    candidates ??= items.filter(({ folder, checks }) => folder || checks).flatMap(candidatesOf);
    return candidates
      .flatMap((candidate) => {
        const [cost, where] = rank(candidate, words) ?? [];
        return cost === undefined ? [] : { item: candidate.item, column: candidate.column, where, cost };
      })
      .sort((a, b) => a.cost - b.cost);
  };
}
