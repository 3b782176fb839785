// On a cloud warehouse every write of a table changes its stamp. Here the checksum stands in for that.
import { OWN_PREFIX } from "../../../packages/core/src/index.ts";
import type { Session } from "../../../packages/warehouse/src/engine.ts";

export function withExactStamps(session: Session): Session {
  const real: Session = Object.getPrototypeOf(session);
  // Another build may have dropped the table meanwhile.
  const rowsOf = (relation) => real.checksum.call(session, relation).catch(() => "gone");
  return Object.assign(session, {
    async catalog(schemas) {
      const entries = [];
      for (const entry of await real.catalog.call(session, schemas)) {
        const isBuilt = entry.kind === "table" && !entry.relation.identifier.startsWith(OWN_PREFIX);
        entries.push(isBuilt ? { ...entry, stamp: `${entry.stamp}:${await rowsOf(entry.relation)}` } : entry);
      }
      return entries;
    },
    async seal(relation, kind, options) {
      const { stamp, checksum, rows } = await real.seal.call(session, relation, kind, options);
      return { stamp: kind === "table" ? `${stamp}:${checksum ?? (await rowsOf(relation))}` : stamp, checksum, rows };
    },
  });
}
