// What reads a project's models from outside: exposures, and whorl's tasks and assets.
import type { Declared, Properties } from "../files/properties.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import { callsUnder, declaredNode } from "./declared-node.ts";
import type { Docs } from "./docs.ts";
import { ownerOf } from "./groups.ts";
import { pathUnder, scriptOf } from "./load-settings.ts";

export function readExposures(parse: Parse, properties: Properties, docs: Docs): Unlinked[] {
  return parse.problems.each(properties.exposures, (declared) => {
    const { entry } = declared;
    const node = declaredNode(parse, "exposure", declared, docs);
    const { refs, sources, metrics } = callsUnder(parse, node, entry, "depends_on");
    return {
      ...node,
      type: entry.choice("type", ["dashboard", "notebook", "analysis", "ml", "application"]) ?? entry.required("type"),
      owner: ownerOf(entry),
      label: entry.text("label") ?? null,
      maturity: entry.choice("maturity", ["low", "medium", "high"]) ?? null,
      url: entry.text("url") ?? null,
      refs,
      sources,
      metrics,
    };
  });
}

export function readScripts(parse: Parse, properties: Properties, docs: Docs): Unlinked[] {
  const read = (type: "task" | "asset", declared: Declared): Unlinked => {
    const { entry, pkg } = declared;
    const script = scriptOf(entry, pkg.prefix);
    if (type === "task" && entry.has("output")) entry.fail("output", "A task makes no file", "List it under 'assets'.");
    const node = declaredNode(parse, type, declared, docs);
    const { refs, sources } = callsUnder(parse, node, entry, "depends_on");
    return { ...node, script, output: type === "asset" ? pathUnder(entry, "output", "") : null, refs, sources };
  };
  return [
    ...parse.problems.each(properties.tasks, (declared) => read("task", declared)),
    ...parse.problems.each(properties.assets, (declared) => read("asset", declared)),
  ];
}
