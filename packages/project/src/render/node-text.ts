// Runs a node's own template.
import { andThen, type Eventually } from "@whorl/jinja";
import type { NodeContext } from "../context/node-context.ts";
import { auditArguments } from "../context/node-members.ts";

/** `lines`, if given, receives the file's line for each line of the result. */
export function renderCode(context: NodeContext, lines?: number[]): Eventually<string> {
  const { raw_code = "", test_metadata, whorl } = context.node;
  if (!test_metadata) return context.render(raw_code, whorl, lines);
  return andThen(auditArguments(context, test_metadata.kwargs), (kwargs) => {
    context.define("_dbt_generic_test_kwargs", kwargs);
    return context.render(raw_code, whorl, lines);
  });
}
