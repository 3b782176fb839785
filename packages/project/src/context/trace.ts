// All that one render read besides its own text.
import type { Macro } from "@whorl/core";
import type { Observed } from "./setup.ts";

/** Something that a render asked, and that can be asked again without rendering. */
export type Question =
  | readonly [kind: "env" | "flag" | "var" | "macro", name: string]
  /** These two are about the node that is rendered. */
  | readonly [kind: "config", name: string]
  | readonly [kind: "model"]
  /** `from` is the package that asks. */
  | readonly [kind: "ref", from: string, name: string, packageName: string | null, version: string | number | null]
  | readonly [kind: "function", from: string, path: readonly string[]]
  | readonly [kind: "source", from: string, source: string, table: string];

export class Trace {
  /** Values as printed. */
  readonly vars: Record<string, string> = Object.create(null);
  /** The vars whose value was the template's own default. */
  readonly defaulted = new Set<string>();
  readonly env: Record<string, string | undefined> = Object.create(null);
  readonly macros = new Set<Macro>();
  /** The unique ids of the macros that the text itself called, built-in ones too. */
  readonly called = new Set<string>();
  /** By their JSON text. */
  readonly questions = new Map<string, Question>();
  queried = false;
  /** Whether it used a name that can give what other templates have made, such as `target` or `graph`. */
  readSettings = false;
  volatile: string | undefined;
  /** Whether the same answers to `questions` give the same result, with no effect lost. */
  repeatable = true;

  ask(question: Question): void {
    this.questions.set(JSON.stringify(question), question);
  }

  /** `what` differs from run to run. */
  readVolatile(what: string): void {
    this.volatile ??= what;
    this.repeatable = false;
  }
}

/** Tells the parser what its result now depends on. `asker` is a node's unique id. */
export function observe(observed: Observed, asker: string, questions: Iterable<Question>, volatile?: string): void {
  if (volatile) observed.unrepeatable = true;
  for (const question of questions) {
    if (question[0] === "env") observed.env.add(question[1]);
    if (question[0] === "flag") observed.unrepeatable = true;
    if (question[0] === "macro")
      observed.macroUsers.set(question[1], (observed.macroUsers.get(question[1]) ?? new Set<string>()).add(asker));
  }
}
