// The types that a node's YAML gives its columns. One may be a type that a user has defined.
import { type DataNode, isLoaded, isObject } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import type { SurveyContext } from "./context.ts";
import { readSql } from "./reading.ts";

/** As if its SQL cast to them. Empty where it declares none that the engine is given. */
export function declaredTypes(context: SurveyContext, node: DataNode): Footprint[] {
  const { column_types: ofSeed } = node.config;
  const areApplied = node.resource_type === "model" ? node.contract.enforced : isLoaded(node);
  const types = [
    ...Object.values(isObject(ofSeed) ? ofSeed : {}),
    ...(areApplied ? Object.values(node.columns).flatMap(({ data_type: type }) => type ?? []) : []),
  ];
  if (types.length === 0) return [];
  const { uses } = readSql(context, `select ${types.map((type) => `cast(null as ${type})`)}`).footprint;
  return [{ tables: [], foreignFunctions: [], unknowns: [], readsDate: false, uses }];
}
