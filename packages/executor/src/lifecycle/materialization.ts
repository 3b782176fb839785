// Hands a surveyed node to its materialization.
import { type Build, type Materialization, materializationOf } from "@whorl/materialize";
import { undoSpanOf } from "@whorl/planner";
import { type Survey, type Surveyed, throwIfRefused } from "@whorl/survey";
import type { Request } from "../request.ts";

type Ports = Pick<
  Build,
  "session" | "warehouse" | "workTable" | "lastingTable" | "stageQuery" | "apply" | "noteEffect"
>;

/** Throws what would stop the build before it began. */
export function materializationFor(
  request: Request,
  survey: Survey,
  surveyed: Surveyed,
  ports: Ports,
): Materialization {
  return materializationOf(buildOf(request, survey, surveyed, ports));
}

/** Throws if the planner has refused the write. */
export function buildOf(request: Request, survey: Survey, surveyed: Surveyed, ports: Ports): Build {
  throwIfRefused(surveyed);
  const { node, action, rendered } = surveyed;
  undoSpanOf(node);
  const warned = new Set<string>();
  return {
    ...request,
    ...ports,
    dialect: request.engine.dialect,
    nodes: request.project.nodes,
    node,
    survey,
    surveyed,
    write: action.kind === "skip" ? "keep" : action.write,
    sql: rendered?.sql ?? "",
    warn(name, text) {
      if (!warned.has(name)) request.emit({ kind: "warning", name, text, place: node.whorl });
      warned.add(name);
    },
  };
}
