// Writes a project's functions. The server replaces one in place only while its result and its parameters' names stay,
// and drops none that a view calls. Such a one is retired instead: it gets another name, and goes once its callers are rebuilt.
import { OWN_PREFIX, type Relation, type Schema } from "@whorl/core";
import { cutTo, type FunctionDefinition, postgres } from "@whorl/dialects";
import type { GrantsAndComments, RetiredFunction } from "../engine.ts";
import type { BaseSession } from "../shared/base-session.ts";
import { records, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";
import type { Connection } from "./connection.ts";
import { grantStatements, wantedGrants } from "./grants-and-indexes.ts";
import { checkLength, LONGEST_NAME, localName, passingName, storedIdentifier, storedSchema } from "./names.ts";
import { stateOf } from "./results.ts";

const { literal, quote } = postgres;
const [HAS_DEPENDENTS, INVALID_DEFINITION] = ["2BP01", "42P13"];

/** These are SQL over `pg_proc p` and `pg_namespace n`. */
const FUNCTIONS = "pg_proc p join pg_namespace n on n.oid = pronamespace and prokind = 'f'";
const SIGNATURE = "format('%I.%I(%s)', nspname, proname, pg_get_function_identity_arguments(p.oid))";
const RETIRED = `^${OWN_PREFIX}[0-9a-f]{16}_`;

function isNamed(name: Relation): string {
  return `nspname = ${literal(storedSchema(name))} and proname = ${literal(storedIdentifier(name))}`;
}

/** What names each of its overloads in a statement. */
export function signaturesOf({ ask }: Connection, name: Relation): Promise<string[]> {
  return texts(ask, `select ${SIGNATURE} from ${FUNCTIONS} where ${isNamed(name)} order by 1`);
}

/** Grants and comments count too, so that a build restores those of the config. */
export async function functionStampsOf(
  { ask }: Connection,
  names: readonly Relation[],
): Promise<(string | undefined)[]> {
  const state = "concat_ws(' ', pg_get_functiondef(p.oid), proacl, obj_description(p.oid, 'pg_proc'))";
  const queries = names.map(
    (name, at) =>
      `select ${at} as place, md5(string_agg(${state}, '' order by ${SIGNATURE})) as stamp from ${FUNCTIONS} where ${isNamed(name)}`,
  );
  const rows = await records<"stamp">(ask, `${queries.join(" union all ")} order by place`);
  return rows.map(({ stamp }) => stamp || undefined);
}

/** False where something calls it. */
async function tryDropping(connection: Connection, signature: string): Promise<boolean> {
  const refusal = await connection.attempt(() => connection.run(`drop function if exists ${signature}`));
  if (refusal instanceof StatementError && stateOf(refusal) !== HAS_DEPENDENTS) throw refusal;
  return !(refusal instanceof StatementError);
}

async function retire(connection: Connection, name: Relation, signature: string): Promise<void> {
  const retired = cutTo(`${passingName()}_${storedIdentifier(name)}`, LONGEST_NAME);
  if (!(await tryDropping(connection, signature)))
    await connection.run(`alter function ${signature} rename to ${quote(retired)}`);
}

/** The statement is tried without its body, and undone. */
async function replacesInPlace(connection: Connection, statement: string): Promise<boolean> {
  const trial = `savepoint _whorl_trial; set local check_function_bodies = off; ${statement}; rollback to _whorl_trial`;
  const refusal = await connection.attempt(() => connection.send(trial));
  return !(refusal instanceof StatementError && stateOf(refusal) === INVALID_DEFINITION);
}

/** Call it in a transaction. */
export async function defineFunction(
  session: BaseSession,
  connection: Connection,
  name: Relation,
  definition: FunctionDefinition,
): Promise<void> {
  checkLength(name.identifier);
  const statements = session.functionStatements(name, definition);
  const oids = definition.forms.map(({ parameters }) => {
    const types = parameters.map(({ type }) => type).join(", ");
    return `to_regprocedure(${literal(`${localName(name)}(${types})`)})`;
  });
  const existing = await records<"signature" | "form">(
    connection.ask,
    `select ${SIGNATURE} as signature, array_position(array[${oids}]::oid[], p.oid) as form from ${FUNCTIONS} where ${isNamed(name)}`,
  );
  for (const { signature, form } of existing) {
    const successor = form ? statements[Number(form) - 1] : undefined;
    if (!successor || !(await replacesInPlace(connection, successor))) await retire(connection, name, signature);
  }
  for (const statement of statements) await session.run(statement);
}

export async function dropRetired(connection: Connection, schemas: readonly Schema[]): Promise<RetiredFunction[]> {
  const retired = await records<"signature" | "name" | "callers">(
    connection.ask,
    `select ${SIGNATURE} as signature, nspname || '.' || regexp_replace(proname, '${RETIRED}', '') as name, (
       select string_agg(distinct regexp_replace(pg_describe_object(classid, objid, objsubid), '^rule _RETURN on ', ''), ', ')
       from pg_depend where refclassid = 'pg_proc'::regclass and refobjid = p.oid) as callers
     from ${FUNCTIONS} where proname ~ '${RETIRED}' and pg_has_role(proowner, 'usage')
       and nspname = any (array[${schemas.map((schema) => literal(storedSchema(schema)))}]::name[])`,
  );
  for (const { signature, callers } of retired) if (!callers) await tryDropping(connection, signature);
  return retired.filter(({ callers }) => callers);
}

/** Everyone may execute a new function, so `grants` that does not name `public` takes that away. */
export async function grantAndCommentOnFunction(
  connection: Connection,
  name: Relation,
  { config, comment }: GrantsAndComments,
): Promise<void> {
  const wanted = wantedGrants(config);
  if (wanted.size === 0 && comment === undefined) return;
  const signatures = await signaturesOf(connection, name);
  const held = await records<"privilege" | "grantee">(
    connection.ask,
    `select distinct lower(privilege_type) as privilege, coalesce((select rolname from pg_roles where oid = grantee), 'public') as grantee
     from ${FUNCTIONS}, aclexplode(coalesce(proacl, acldefault('f', proowner))) where ${isNamed(name)} and grantee <> proowner`,
  );
  await connection.run(
    ...(comment === undefined ? [] : signatures.map((each) => `comment on function ${each} is ${literal(comment)}`)),
    ...grantStatements(`function ${signatures.join(", ")}`, wanted, held),
  );
}
