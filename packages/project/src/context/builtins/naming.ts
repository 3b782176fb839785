// The built-in macros that name a node's relation.
import { getAttribute, str } from "@whorl/jinja";
import { optionalText } from "../data.ts";
import type { Setup } from "../setup.ts";
import { type Builtin, dispatched, plain } from "./builtin.ts";

/** What a `generate_*_name` macro names. */
export type RelationPart = "database" | "schema" | "alias" | "pointer";

export function namingMacroOf(part: RelationPart): string {
  return part === "pointer" ? "generate_latest_version_pointer_alias" : `generate_${part}_name`;
}

interface Named {
  readonly name: string;
  readonly version?: string | number | null;
}

/** What dbt's own `generate_*_name` gives. */
export function defaultName({ target }: Setup, part: RelationPart, custom: string | null, node: Named): string | null {
  if (part === "database") return custom?.trim() ?? (target.database as string | null);
  if (part === "schema") return custom === null ? String(target.schema) : `${target.schema}_${custom.trim()}`;
  if (custom) return custom.trim();
  const version = part === "pointer" ? "" : (node.version ?? "");
  return version === "" ? node.name : `${node.name}_v${String(version).replaceAll(".", "_")}`;
}

function generator(part: RelationPart): Builtin {
  const parameter = `custom_${part === "pointer" ? "alias" : part}_name`;
  return dispatched(namingMacroOf(part), [parameter, "node"], ({ session }, custom, node) => {
    const [name, version] = ["name", "version"].map((key) => optionalText(getAttribute(node, key)));
    return defaultName(session, part, optionalText(custom), { name: name ?? "", version });
  });
}

export function namingMacros(): Builtin[] {
  return [
    generator("database"),
    generator("schema"),
    generator("alias"),
    generator("pointer"),
    plain("generate_schema_name_for_env", ["custom_schema_name", "node"], ({ session: { target } }, custom) =>
      target.name === "prod" && custom !== null ? str(custom).trim() : String(target.schema),
    ),
  ];
}
