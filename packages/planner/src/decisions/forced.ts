// The flags and the config that ask for a run even when nothing has changed.
import { type Invocation, isCheck, isDataNode, type Node, type Reason } from "@whorl/core";

export function forcedBy(node: Node, invocation: Invocation): Reason | undefined {
  const { config } = node;
  const causes: readonly (readonly [by: string, holds: boolean])[] = [
    ["--force", invocation.force],
    ["--empty", invocation.empty && isDataNode(node)],
    ["--reload", invocation.reload && node.resource_type === "source"],
    ["--full-refresh", invocation.fullRefresh],
    ["full_refresh: true", config.full_refresh === true && isDataNode(node)],
    ["skip_unchanged: false", config.skip_unchanged === false && !isCheck(node)],
  ];
  const [by] = causes.find(([, holds]) => holds) ?? [];
  return by === undefined ? undefined : { kind: "forced", by };
}
