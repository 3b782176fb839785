// Grants and indexes, as a node's config asks for them.
import { type JsonObject, type Relation, WhorlError } from "@whorl/core";
import { postgres, storedPart } from "@whorl/dialects";
import { type Grant, grantsOf, surplusGrants } from "../shared/grants.ts";
import { type Index, indexesOf } from "../shared/indexes.ts";
import { records } from "../shared/rows.ts";
import type { Attachment } from "./attachments/attachment.ts";
import type { Connection } from "./connection.ts";
import { localName, oidOf } from "./names.ts";

/** dbt writes a grantee into the statement as it stands, so it is folded unless it is quoted. */
function roleOf(grantee: string): string {
  return storedPart(grantee, false, postgres.syntax);
}

/** Whether the config's `grants` asks for the attachment. */
export function isGranted(config: JsonObject, { kind, name, column }: Attachment): boolean {
  if (kind !== "grant" || column !== null) return false;
  const space = name.indexOf(" ");
  const privileges = [name.slice(0, space), "all", "all privileges"];
  const grantees = privileges.flatMap((privilege) => grantsOf(config).get(privilege) ?? []);
  return grantees.map(roleOf).includes(roleOf(name.slice(space + 1)));
}

/** By privilege, the roles that are to have it. */
export function wantedGrants(config: JsonObject): Map<string, string[]> {
  return new Map([...grantsOf(config)].map(([privilege, grantees]) => [privilege, grantees.map(roleOf)]));
}

export async function applyGrants(connection: Connection, relation: Relation, config: JsonObject): Promise<void> {
  const wanted = wantedGrants(config);
  if (wanted.size === 0) return;
  const held = await records<"privilege" | "grantee">(
    connection.ask,
    `select lower(privilege_type) as privilege, coalesce((select rolname from pg_roles where oid = grantee), 'public') as grantee
     from pg_class, aclexplode(relacl) where oid = ${oidOf(relation)} and grantee <> relowner`,
  );
  await connection.run(...grantStatements(localName(relation), wanted, held));
}

/** `name` is what follows `on`. */
export function grantStatements(name: string, wanted: Map<string, string[]>, held: readonly Grant[]): string[] {
  return [
    ...surplusGrants(wanted, held).map(
      ({ privilege, grantee }) => `revoke ${privilege} on ${name} from ${postgres.quote(grantee)}`,
    ),
    ...[...wanted].flatMap(([privilege, roles]) =>
      roles.map((role) => `grant ${privilege} on ${name} to ${postgres.quote(role)}`),
    ),
  ];
}

export function wantedIndexes({ server }: Connection, relation: Relation, config: JsonObject): Index[] {
  return indexesOf(config, localName(relation), server.options.hash);
}

export function indexStatement({ name, columns, unique, method }: Index, table: Relation): string {
  const using = method ? ` using ${postgres.quote(method)}` : "";
  return `create ${unique ? "unique " : ""}index ${name} on ${localName(table)}${using} (${columns.join(", ")})`;
}

/** A full refresh makes a materialized view anew, whatever its config says. */
export function onConfigurationChange({ server }: Connection, config: JsonObject): string {
  return (config.full_refresh ?? server.options.fullRefresh)
    ? "apply"
    : String(config.on_configuration_change ?? "apply");
}

/** Tells the indexes that whorl made for an entry that the config no longer has. */
export function isStaleIndex(
  connection: Connection,
  relation: Relation,
  config: JsonObject | undefined,
): (attachment: Pick<Attachment, "name">) => boolean {
  if (!config || (config.materialized === "materialized_view" && onConfigurationChange(connection, config) !== "apply"))
    return () => false;
  const wanted = wantedIndexes(connection, relation, config);
  return ({ name }) => /^whorl_[\da-f]{16}$/.test(name) && !wanted.some((index) => index.name === name);
}

/** Whether a materialized view's changed indexes are to be applied, as `on_configuration_change` says. */
export function mayChangeIndexes(connection: Connection, relation: Relation, config: JsonObject): boolean {
  const policy = onConfigurationChange(connection, config);
  const text = `The indexes of ${localName(relation)} have changed, and on_configuration_change is '${policy}'`;
  if (policy === "fail")
    throw new WhorlError("CONFIGURATION_CHANGED", text, {
      hint: "Build it with --full-refresh, or set that to 'apply'.",
    });
  if (policy !== "apply") connection.server.options.emit({ kind: "warning", name: "JinjaLogWarning", text });
  return policy === "apply";
}
