// The built-in macros that name a node's relation.
import { getAttribute, str } from "@whorl/jinja";
import { optionalText } from "../data.ts";
import type { Setup } from "../setup.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";

export type RelationPart = "database" | "schema" | "alias";

interface Named {
  readonly name: string;
  readonly version?: string | number | null;
}

/** What dbt's own `generate_*_name` gives. */
export function defaultName({ target }: Setup, part: RelationPart, custom: string | null, node: Named): string | null {
  if (part === "database") return custom?.trim() ?? (target.database as string | null);
  if (part === "schema") return custom === null ? String(target.schema) : `${target.schema}_${custom.trim()}`;
  if (custom) return custom.trim();
  const version = node.version ?? "";
  return version === "" ? node.name : `${node.name}_v${String(version).replaceAll(".", "_")}`;
}

function generator(part: RelationPart): Builtin {
  return dispatched(`generate_${part}_name`, [`custom_${part}_name`, "node"], ({ session }, custom, node) => {
    const [name, version] = ["name", "version"].map((key) => optionalText(getAttribute(node, key)));
    return defaultName(session, part, optionalText(custom), { name: name ?? "", version });
  });
}

export function namingMacros(): Builtin[] {
  return [
    generator("database"),
    generator("schema"),
    generator("alias"),
    plain("generate_schema_name_for_env", ["custom_schema_name", "node"], ({ session: { target } }, custom) =>
      target.name === "prod" && custom !== null ? str(custom).trim() : String(target.schema),
    ),
  ];
}
