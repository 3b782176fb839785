// The built-in macros that name a node's relation, and the relations that are made beside it.
import { getAttribute, str, type Value } from "@whorl/jinja";
import { optionalText } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { expectRelation, type RelationValue } from "../objects/relation.ts";
import type { Setup } from "../setup.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";

export type NamePart = "database" | "schema" | "alias";

interface Named {
  readonly name: string;
  readonly version?: string | number | null;
}

/** The longest name that PostgreSQL keeps whole. */
const MAX_NAME = 63;

/** What dbt's own `generate_*_name` gives. */
export function defaultName({ target }: Setup, part: NamePart, custom: string | null, node: Named): string | null {
  if (part === "database") return custom?.trim() ?? (target.database as string | null);
  if (part === "schema") return custom === null ? String(target.schema) : `${target.schema}_${custom.trim()}`;
  if (custom) return custom.trim();
  const version = node.version ?? "";
  return version === "" ? node.name : `${node.name}_v${String(version).replaceAll(".", "_")}`;
}

function generator(part: NamePart): Builtin {
  return dispatched(`generate_${part}_name`, [`custom_${part}_name`, "node"], ({ session }, custom, node) => {
    const [name, version] = ["name", "version"].map((key) => optionalText(getAttribute(node, key)));
    return defaultName(session, part, optionalText(custom), { name: name ?? "", version });
  });
}

function suffixed({ dialect }: NodeContext, base: Value, suffix: string): RelationValue {
  const relation = expectRelation(base, "make_temp_relation");
  const room = dialect.flavor === "postgres" ? MAX_NAME - suffix.length : undefined;
  return relation.renamed({ identifier: relation.relation.identifier.slice(0, room) + suffix });
}

export function namingMacros(): Builtin[] {
  return [
    generator("database"),
    generator("schema"),
    generator("alias"),
    plain("generate_schema_name_for_env", ["custom_schema_name", "node"], ({ session: { target } }, custom) =>
      target.name === "prod" && custom !== null ? str(custom).trim() : String(target.schema),
    ),
    dispatched("make_temp_relation", ["base_relation", "suffix"], (context, base, suffix) => {
      // Trino has no temporary tables. Elsewhere they are in no schema, and last as long as the connection.
      if (context.dialect.flavor === "trino") return suffixed(context, base, optionalText(suffix) ?? "__dbt_tmp");
      context.trace.readVolatile("make_temp_relation()");
      const unique = crypto.randomUUID().slice(0, 8);
      const relation = suffixed(context, base, `${optionalText(suffix) ?? "__dbt_tmp"}${unique}`);
      return relation.renamed({ database: null, schema: null });
    }),
    dispatched("make_intermediate_relation", ["base_relation", "suffix"], (context, base, suffix) =>
      suffixed(context, base, optionalText(suffix) ?? "__dbt_tmp"),
    ),
    dispatched(
      "make_backup_relation",
      ["base_relation", "backup_relation_type", "suffix"],
      (context, base, type, suffix) =>
        suffixed(context, base, optionalText(suffix) ?? "__dbt_backup").with({ type: optionalText(type) }),
    ),
  ];
}
