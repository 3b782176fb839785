// What a node's hooks and header would do, found without running them.
import { type DataNode, hooksOf, messageOf, type Reads, type RenderOptions, relationOf, WhorlError } from "@whorl/core";
import type { Footprint, Unknown } from "@whorl/planner";
import { type Effect, effectsOf, type Name, nameText } from "@whorl/sql";
import type { SurveyContext } from "./context.ts";
import { footprintOf, hashSql } from "./reading.ts";

export interface HookFacts {
  readonly parts: Record<string, string>;
  /** What they read before the node is written, and after. */
  readonly before: Footprint[];
  readonly after: Footprint[];
  readonly unknowns: Unknown[];
  readonly reads: Reads[];
  /** Whether they may change the node's own rows, or the session's settings. */
  writesRows: boolean;
  changesSettings: boolean;
}

const CURE = "Move it to on-run-end, where it runs on every build without building the model.";

/** `names` says whether a name in SQL stands for a relation with that key. */
export async function inspectHooks(
  context: SurveyContext,
  node: DataNode,
  header: string | undefined,
  options: RenderOptions,
  names: (name: Name, key: string) => boolean,
): Promise<HookFacts> {
  const facts: HookFacts = {
    parts: {},
    before: [],
    after: [],
    unknowns: [],
    reads: [],
    writesRows: false,
    changesSettings: false,
  };
  const { dialect } = context.engine;

  const note = (what: string, effect: Effect, footprints: Footprint[]): void => {
    const unknown = (cause: string): void =>
      void facts.unknowns.push({ cause: `has a ${what} that ${cause}`, cure: CURE });
    if (effect.kind === "read" || effect.kind === "write") footprints.push(footprintOf(effect.facts));
    if (effect.kind === "setting") facts.changesSettings = true;
    if (effect.kind === "routine") unknown(`defines ${nameText(effect.name)}()`);
    if (effect.kind === "unknown") unknown(`whorl cannot follow (${effect.text.trim().split(/\s+/, 3).join(" ")} …)`);
    if (effect.kind === "write" && !names(effect.target, dialect.key(relationOf(node))))
      unknown(`writes ${nameText(effect.target)}`);
    facts.writesRows ||= effect.kind === "write" || effect.kind === "unknown";
  };
  const add = (what: string, sql: string, salt: string, footprints: Footprint[]): void => {
    const effects = effectsOf(sql, dialect.syntax);
    if (effects.length > 0)
      facts.parts[what] = context.hash(`${facts.parts[what] ?? ""}${salt}${hashSql(context, sql)}`);
    for (const effect of effects) note(what, effect, footprints);
  };

  if (header) add("header", header, "", facts.before);
  for (const when of ["pre-hook", "post-hook"] as const) {
    for (const hook of hooksOf(node, when)) {
      try {
        const { sql, reads } = await context.renderer.renderText(node, hook.sql, {
          ...options,
          warehouse: undefined,
          silent: true,
        });
        facts.reads.push(reads);
        add(when, sql, String(hook.transaction), when === "pre-hook" ? facts.before : facts.after);
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        const cause =
          error.code === "DRY_QUERY" ? "queries the warehouse" : `cannot be rendered ahead (${messageOf(error)})`;
        facts.unknowns.push({ cause: `has a ${when} that ${cause}`, cure: CURE });
        facts.writesRows = true;
      }
    }
  }
  return facts;
}
