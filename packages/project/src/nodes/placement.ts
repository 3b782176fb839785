// Where a node's relation goes, and the keys that follow from its config.
import { type JsonObject, type NodeConfig, type NodeExtras, type Relation, stringList, WhorlError } from "@whorl/core";
import type { TemplateSubject } from "../context/setup.ts";
import type { Parse } from "../parse-context.ts";

export interface Placement {
  readonly database: string | null;
  readonly schema: string;
  readonly alias: string;
  readonly relation_name: string | null;
}

/** What a template sees as its own place while it is parsed. */
export function defaultPlacement({ setup }: Parse, name: string): Placement {
  const { database, schema } = setup.target;
  return {
    database: (database as string | undefined) ?? null,
    schema: String(schema),
    alias: name,
    relation_name: null,
  };
}

/** Absent where every part is quoted, which is the usual case. */
export function quotingExtras(quoting: Required<NodeExtras>["quoting"]): Pick<NodeExtras, "quoting"> {
  return quoting.database && quoting.schema && quoting.identifier ? {} : { quoting };
}

export function nodeQuoting({ setup }: Parse, config: NodeConfig): Pick<NodeExtras, "quoting"> {
  const own = Object.entries(config.quoting ?? {}).filter(([, quoted]) => typeof quoted === "boolean");
  return quotingExtras(own.length > 0 ? { ...setup.quoting, ...Object.fromEntries(own) } : setup.quoting);
}

function hasRelation({ resource_type: type, config }: TemplateSubject): boolean {
  if (type === "test") return config.store_failures === true;
  return (
    type === "seed" ||
    type === "snapshot" ||
    type === "function" ||
    (type === "model" && config.materialized !== "ephemeral")
  );
}

const NAME_KEYS = ["database", "schema", "alias", "target_database", "target_schema"];

/** While a model is parsed an unset `var` is none. A node that has it in its relation's name must write nothing there. */
export function namingFault(
  { inspector }: Parse,
  node: TemplateSubject,
  calls: readonly JsonObject[],
): Pick<NodeExtras, "fault" | "isUnnamed"> {
  const last = calls.findLastIndex((call) =>
    NAME_KEYS.some((key) => call[key] === null || /none/i.test(String(call[key]))),
  );
  try {
    if (last >= 0) inspector.requireVars(node, last + 1);
    return {};
  } catch (error) {
    if (!(error instanceof WhorlError)) throw error;
    return { fault: `${error.message}. ${error.hint ?? ""}`.trim(), isUnnamed: true };
  }
}

function noteMissingSchema({ setup, problems }: Parse, { unique_id, name, whorl }: TemplateSubject): void {
  const text = `generate_schema_name gives none for '${name}'`;
  const hint = "Make it return a name, such as target.schema.";
  if (setup.flags.require_valid_schema_from_generate_schema_name === true)
    problems.report("BAD_CONFIG", text, { place: whorl, hint });
  else {
    const details = { grade: "advice", data: { resource_unique_id: unique_id } } as const;
    problems.warn(
      "GenerateSchemaNameNullValueDeprecation",
      `${text}, so the target's schema is used. ${hint}`,
      whorl,
      details,
    );
  }
}

/** By the project's `generate_*_name` macros. A fault in one is reported, and leaves the default. */
export function placeNode(parse: Parse, node: TemplateSubject & Placement): Placement {
  const { config } = node;
  const generated = (part: "database" | "schema" | "alias"): string | null => {
    const custom = (config[part] ?? null) as string | null;
    const name = parse.problems.attempt(() => parse.inspector.generateName(part, custom, node));
    if (name === undefined) parse.problems.doubtful.add(node.unique_id);
    if (name === null && part === "schema") noteMissingSchema(parse, node);
    return name === undefined ? node[part] : name;
  };
  const fixed = (key: string): string | null => (node.resource_type === "snapshot" ? (config[key] as string) : null);
  const database = fixed("target_database") || generated("database");
  const schema = fixed("target_schema") || (generated("schema") ?? node.schema);
  const alias = generated("alias") ?? node.alias;
  const relation: Relation = { database, schema, identifier: alias, ...nodeQuoting(parse, config) };
  return { database, schema, alias, relation_name: hasRelation(node) ? parse.dialect.name(relation) : null };
}

export interface Labels {
  readonly tags: readonly string[];
  readonly meta: JsonObject;
  readonly group: string | null;
}

export function labelsOf(config: NodeConfig, tags: readonly string[] = []): Labels {
  return {
    tags: [...new Set([...tags, ...stringList(config.tags)])],
    meta: (config.meta ?? {}) as JsonObject,
    group: (config.group ?? null) as string | null,
  };
}
