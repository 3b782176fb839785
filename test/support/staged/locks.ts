// Locks by relation, among the sessions of one build. DuckDB's lock on its file keeps other builds out.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Dialect } from "../../../packages/dialects/src/index.ts";
import type { EngineOptions, Session } from "../../../packages/warehouse/src/engine.ts";
import { holderName } from "../../../packages/warehouse/src/shared/holder.ts";
import { Held, waitForLock } from "../../../packages/warehouse/src/shared/waiting.ts";

export function lockIn(dialect: Dialect, options: EngineOptions): Session["lock"] {
  const held = new Set<string>();
  // A killed build leaves these files behind, which is how the next one learns that the holder died.
  const markerOf = (key: string) => join(options.baseDir, `.lock-${options.hash(key)}`);

  return async (relations, onContest) => {
    const keys = [...new Set(relations.map((relation) => dialect.key(relation)))];
    await waitForLock(keys.join(", "), options, () => {
      if (keys.some((key) => existsSync(markerOf(key)))) onContest?.();
      if (keys.some((key) => held.has(key))) return new Held(holderName());
      for (const key of keys) {
        held.add(key);
        writeFileSync(markerOf(key), "");
      }
      return undefined;
    });
    return async () => {
      for (const key of keys.splice(0)) {
        held.delete(key);
        rmSync(markerOf(key), { force: true });
      }
    };
  };
}
