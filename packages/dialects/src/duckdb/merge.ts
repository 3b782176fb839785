// dbt-duckdb's `merge` with clauses of the model's own: `merge_clauses` and `merge_on_using_columns`.
import { isObject, type Json, type JsonObject, stringList, WhorlError } from "@whorl/core";
import { allOf, DEST, SOURCE } from "../changes/change.ts";
import { duckdb } from "./dialect.ts";

/** The settings that `merge_clauses` takes the place of. */
const SIMPLE_KEYS = [
  "merge_update_condition",
  "merge_insert_condition",
  "merge_update_columns",
  "merge_exclude_columns",
  "merge_update_set_expressions",
] as const;

export const MERGE_KEYS = [...SIMPLE_KEYS, "merge_clauses", "merge_on_using_columns"] as const;

export interface ClauseMerge {
  /** Both as SQL writes them. */
  readonly target: string;
  readonly source: string;
  readonly key: readonly string[];
  /** The names of the columns that are written. */
  readonly columns: readonly string[];
  readonly predicates: readonly string[];
  readonly config: JsonObject;
}

function refuse(message: string, hint?: string): never {
  throw new WhorlError("BAD_CONFIG", message, { hint });
}

function mapping(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

function isGiven(value: Json | undefined): boolean {
  return isObject(value) ? Object.keys(value).length > 0 : stringList(value).length > 0;
}

/** Whether the config asks for more than an update and an insert by the `unique_key`. */
export function hasMergeClauses(config: JsonObject): boolean {
  if (isGiven(config.merge_clauses) || isGiven(config.merge_on_using_columns)) return true;
  return isGiven(config.merge_insert_condition) && !isGiven(config.unique_key);
}

function assignments(copied: readonly string[], expressions: Json | undefined): string {
  const bare = (name: string): string => name.replaceAll('"', "").toLowerCase();
  const own = Object.entries(mapping(expressions));
  const rest = copied.filter((name) => !own.some(([set]) => bare(set) === bare(name)));
  const all = [...own, ...rest.map((name) => [name, `${SOURCE}.${name}`])];
  return `update set ${all.map(([name, value]) => `${name} = ${value}`).join(", ")}`;
}

function explicitUpdate({ include, exclude, set_expressions }: JsonObject, columns: readonly string[]): string {
  if (isGiven(include) && isGiven(exclude)) refuse("A merge cannot both include and exclude columns to update");
  const left = stringList(exclude).map((name) => name.toLowerCase());
  const kept = columns.filter((name) => !left.includes(name.toLowerCase())).map(duckdb.quote);
  return assignments(isGiven(include) ? stringList(include) : kept, set_expressions);
}

function writing(clause: JsonObject, verb: "update" | "insert", columns: readonly string[]): string {
  const { mode = "by_name", update, insert } = clause;
  if (mode === "by_name" || mode === "by_position") return `${verb} ${mode.replace("_", " ")}`;
  if (mode === "star") return verb === "update" ? "update set *" : "insert *";
  if (mode !== "explicit")
    refuse(`merge_clauses has the mode '${mode}'`, "Use by_name, by_position, star or explicit.");
  if (verb === "update") return explicitUpdate(mapping(update), columns);
  const list = (key: string): string => [mapping(insert)[key] ?? []].flat().join(", ");
  return `insert (${list("columns")}) values (${list("values")})`;
}

function actionOf(clause: JsonObject, isMatched: boolean, columns: readonly string[]): string {
  const { action, error_message: message } = clause;
  if (action === "delete" || action === "do_nothing") return action.replace("_", " ");
  if (action === "error") return message ? `error ${duckdb.literal(String(message))}` : "error";
  if (action === "update")
    return isMatched ? writing(clause, action, columns) : assignments([], clause.set_expressions);
  if (action === "insert" && !isMatched) return writing(clause, action, columns);
  const actions = `${isMatched ? "" : "insert, "}update, delete, do_nothing or error`;
  return refuse(`merge_clauses has the action '${action ?? ""}'`, `Use ${actions}.`);
}

/** The clauses that the simple settings stand for. */
function usualClauses(config: JsonObject): JsonObject {
  const update = {
    include: config.merge_update_columns ?? null,
    exclude: config.merge_exclude_columns ?? null,
    set_expressions: config.merge_update_set_expressions ?? null,
  };
  const mode = Object.values(update).some(isGiven) ? "explicit" : "by_name";
  return {
    when_matched: [{ action: "update", condition: config.merge_update_condition ?? null, mode, update }],
    when_not_matched: [{ action: "insert", condition: config.merge_insert_condition ?? null }],
  };
}

function clausesOf(config: JsonObject, key: "when_matched" | "when_not_matched"): readonly JsonObject[] {
  const clauses = mapping(config.merge_clauses)[key] ?? usualClauses(config)[key];
  if (Array.isArray(clauses) && clauses.length > 0 && clauses.every(isObject)) return clauses;
  return refuse(`merge_clauses.${key} must be a list of one or more mappings`, "Write it as [{action: delete}].");
}

function checkClauses(config: JsonObject): void {
  if (config.merge_clauses === undefined || config.merge_clauses === null) return;
  const { when_matched, when_not_matched } = mapping(config.merge_clauses);
  if (!when_matched && !when_not_matched)
    refuse("merge_clauses must be a mapping with when_matched or when_not_matched");
  const idle = SIMPLE_KEYS.filter((key) => isGiven(config[key]));
  if (idle.length > 0) refuse(`merge_clauses cannot be set with ${idle.join(", ")}`, "Say that in the clauses.");
}

function joinOf({ key, predicates, config }: ClauseMerge): string {
  const using = stringList(config.merge_on_using_columns);
  if (using.length > 0 && predicates.length === 0) return `using (${using.join(", ")})`;
  const matches = (using.length > 0 ? using : key).map((part) => `${SOURCE}.${part} = ${DEST}.${part}`);
  return `on ${matches.length > 0 ? allOf([...matches, ...predicates]) : "false"}`;
}

export function clauseMergeStatement(merge: ClauseMerge): string {
  const { config, columns } = merge;
  checkClauses(config);
  const line = (clause: JsonObject, isMatched: boolean): string => {
    const when = isMatched ? "matched" : `not matched${clause.by ? ` by ${clause.by}` : ""}`;
    const conditions = stringList(clause.condition).map((condition) => ` and (${condition})`);
    return `when ${when}${conditions.join("")} then ${actionOf(clause, isMatched, columns)}`;
  };
  return [
    `merge into ${merge.target} as ${DEST} using ${merge.source} as ${SOURCE} ${joinOf(merge)}`,
    ...clausesOf(config, "when_matched").map((clause) => line(clause, true)),
    ...clausesOf(config, "when_not_matched").map((clause) => line(clause, false)),
  ].join("\n");
}
