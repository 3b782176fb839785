// An exposure has nothing to build, so `run` and a narrow `build` pass it by. It is blocked only for as long as its inputs are.
import { isEphemeral, isPastFailure, type Project, type StandingResult } from "@whorl/core";

/** Leaves out the results of skipped exposures whose inputs have all recovered since. */
export function withoutLiftedBlocks(
  { nodes }: Project,
  standing: ReadonlyMap<string, StandingResult>,
): Map<string, StandingResult> {
  const isBehind = (id: string): boolean => {
    const result = standing.get(id)?.result;
    return result !== undefined && (result.status === "skipped" || isPastFailure(result));
  };
  const isLifted = ({ result: { id, status, blockedBy = [] } }: StandingResult): boolean => {
    const node = nodes.get(id);
    if (status !== "skipped" || node?.resource_type !== "exposure") return false;
    const inputs = new Set(node.depends_on.nodes);
    for (const input of inputs) {
      const parent = nodes.get(input);
      if (parent && isEphemeral(parent)) for (const each of parent.depends_on.nodes) inputs.add(each);
    }
    return ![...blockedBy, ...inputs].some(isBehind);
  };
  return new Map([...standing].filter(([, each]) => !isLifted(each)));
}
