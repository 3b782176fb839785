// The audits that a flag names, by their name or their unique id.
import { type AuditNode, badUsage, didYouMean, type Project } from "@whorl/core";

/** Throws where there is none. Two audits can share a name. */
export function auditsNamed({ nodes }: Project, flag: string, given: string): [AuditNode, ...AuditNode[]] {
  const audits = [...nodes.values()].filter((node) => node.resource_type === "test");
  const [first, ...others] = audits.filter(({ name, unique_id }) => given === name || given === unique_id);
  if (first) return [first, ...others];
  const named = [...nodes.values()].find(({ name, unique_id }) => given === name || given === unique_id);
  const own = audits.filter(({ depends_on }) => named && depends_on.nodes.includes(named.unique_id));
  const names = audits.map(({ name }) => name);
  const hint =
    (own[0] &&
      `'whorl ls --select ${named?.name} --resource-type test --output name' lists its audits, such as ${own[0].name}.`) ??
    didYouMean(given, names) ??
    "'whorl ls --resource-type test --output name' lists them.";
  throw badUsage(`${flag} names '${given}', which is no audit of this project.`, hint);
}
