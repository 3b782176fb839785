// Puts a session's settings back, where the engine can list them.
import { type Ask, records } from "./rows.ts";

/** `listing` is a query for each setting's `name` and `value`. `statement` gives one of them a value. */
export async function savedSettings(
  ask: Ask,
  listing: string,
  statement: (name: string, value: string) => string,
): Promise<() => Promise<void>> {
  const before = await records<"name" | "value">(ask, listing);
  return async () => {
    const now = new Map((await records<"name" | "value">(ask, listing)).map(({ name, value }) => [name, value]));
    for (const { name, value } of before) if (now.get(name) !== value) await ask(statement(name, value));
  };
}
