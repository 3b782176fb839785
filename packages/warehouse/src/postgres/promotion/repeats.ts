// Post-hooks are written for a fresh table: they add an index, a key, a trigger or a policy that a kept table still has.

import type { Relation } from "@whorl/core";
import { postgres, storedPart } from "@whorl/dialects";
import { tokenize } from "@whorl/sql";
import type { Connection } from "../connection.ts";
import { oidOf, passingName } from "../names.ts";
import { isIndex, removal, renaming } from "./attachments.ts";
import { type Attachment, attachmentsOf } from "./outline.ts";

const ATTACHES = /^(create\s+(unique\s+|constraint\s+)?(index|trigger|policy|statistics)\b|alter\s+table\b.*\badd\b)/is;

export function attaches(sql: string): boolean {
  return ATTACHES.test(sql) && !/\bif\s+not\s+exists\b/i.test(sql);
}

/** Every name and keyword of a statement, and the words of its strings, as the server would read them. */
export function wordsOf(sql: string): string[] {
  return tokenize(sql, postgres.syntax).flatMap(({ kind, text }) => {
    if (kind === "string") return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
    return storedPart(text, false, postgres.syntax);
  });
}

/** Runs the statement in place of what it made last time. The caller drops what that has `superseded`. */
export async function repeat<T>(
  connection: Connection,
  words: readonly string[],
  table: Relation,
  run: () => Promise<T>,
): Promise<{ readonly result: T; readonly superseded: readonly Attachment[] }> {
  const before = await attachmentsOf(connection.ask, oidOf(table));
  const isNamed = ({ kind, name }: Attachment): boolean =>
    kind === "statistics"
      ? words[1] === kind && words[words[3] === "." ? 4 : 2] === name
      : words.some(
          (word, at) =>
            word === name &&
            /^(index|concurrently|constraint|trigger|policy)$/.test(words[at - 1] ?? "") &&
            !/^(using|drop)$/.test(words[at - 2] ?? ""),
        );
  const addsKey = words.some((word, at) => word === "primary" && words[at + 1] === "key");
  const clashing = before.filter((each) => isNamed(each) || (addsKey && each.definition.startsWith("PRIMARY KEY")));

  // Dropping an index makes readers wait, and renaming it does not.
  const aside = clashing.filter(isIndex).map((each) => ({ each, name: passingName() }));
  await connection.run(
    ...aside.map(({ each, name }) => renaming(each, table, name)),
    ...clashing.filter((each) => !isIndex(each)).map((each) => removal(each, table)),
  );
  const result = await run();
  const rest = before.filter((each) => !clashing.includes(each));
  const known = new Set([...rest, ...aside].map(({ name }) => name));
  const made = (await attachmentsOf(connection.ask, oidOf(table))).filter(({ name }) => !known.has(name));
  const doubled = rest.filter((old) =>
    made.some(({ kind, definition }) => kind === old.kind && definition === old.definition),
  );
  return { result, superseded: [...aside.map(({ each, name }) => ({ ...each, name })), ...doubled] };
}
