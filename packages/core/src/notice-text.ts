// The words of a notice.
import { partsOfId } from "./effect.ts";
import { effectText } from "./effect-text.ts";
import type { Notice } from "./events.ts";
import { cureText, reasonText } from "./reason-text.ts";

/** Only this many stale upstreams are given with a reason. */
const EXPLAINED = 5;

export function noticeText(notice: Notice): string {
  switch (notice.about) {
    case "stale upstreams": {
      const names = notice.nodes.map(({ name, reasons: [reason] }, at) =>
        reason && at < EXPLAINED ? `${name} (${reasonText(reason)})` : name,
      );
      const cure = notice.canInclude ? " Add --include-stale-upstreams to build them too." : "";
      return `Stale upstreams, not selected: ${names.join(", ")}.${cure}`;
    }
    case "orphan": {
      const { type, name } = partsOfId(notice.nodeId);
      return `The ${type} ${name} ${effectText(notice.effect)}. 'whorl prune' lists what can be dropped.`;
    }
    case "table too large": {
      const { source, table, problem } = notice.unknown;
      return `${source ? `source ${source.name}` : table} ${problem}, so its readers always build. ${cureText(notice.unknown)}`;
    }
    case "asset always made":
      return `${notice.name} is made on every build: it ${reasonText(notice.unknown)}.`;
  }
}
