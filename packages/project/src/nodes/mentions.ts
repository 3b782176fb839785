// What a node's templates name: gathered from its code, its hooks, and calls that YAML spells out.
import { WhorlError } from "@whorl/core";
import type { TemplateSubject } from "../context/setup.ts";
import type { Parse } from "../parse-context.ts";
import type { Findings } from "../render/inspector.ts";

export const NO_FINDINGS: Findings = { refs: [], sources: [], metrics: [], functions: [], configs: [], macros: [] };

export function joinFindings(all: readonly Findings[]): Findings {
  if (all.length === 1) return all[0] as Findings;
  return {
    refs: all.flatMap(({ refs }) => refs),
    sources: all.flatMap(({ sources }) => sources),
    metrics: all.flatMap(({ metrics }) => metrics),
    functions: all.flatMap(({ functions }) => functions),
    configs: all.flatMap(({ configs }) => configs),
    macros: [...new Set(all.flatMap(({ macros }) => macros))],
  };
}

/** For a bare call such as `ref('orders')`, which stands at the place of `node`. */
export function inspectCall({ inspector }: Parse, node: TemplateSubject, call: string): Findings {
  if (/^\s*(ref|source|metric|function)\s*\(.*\)\s*$/s.test(call)) return inspector.inspect(node, `{{ ${call} }}`);
  const hint = /^\w+$/.test(call) ? `Did you mean ref('${call}')?` : undefined;
  throw new WhorlError("BAD_PROPERTY", `Expected a ref() or a source(), not '${call}'`, { place: node.whorl, hint });
}
