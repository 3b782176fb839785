// The flags and the config that ask for a run even when nothing has changed.
import { hasRows, type Invocation, isCheck, isDataNode, type Node, type Reason } from "@whorl/core";

function causeOf(node: Node, invocation: Invocation): string | undefined {
  const { config } = node;
  if (invocation.force) return "--force";
  if (invocation.empty && hasRows(node)) return "--empty";
  if (invocation.reload && node.resource_type === "source") return "--reload";
  if (invocation.fullRefresh) return "--full-refresh";
  if (config.full_refresh === true && isDataNode(node)) return "full_refresh: true";
  return config.skip_unchanged === false && !isCheck(node) ? "skip_unchanged: false" : undefined;
}

export function forcedBy(node: Node, invocation: Invocation): Reason | undefined {
  const by = causeOf(node, invocation);
  return by === undefined ? undefined : { kind: "forced", by };
}
