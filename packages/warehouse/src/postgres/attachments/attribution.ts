// Learns what a statement of the project's attaches, by reading the catalog before and after it. So it does not matter
// whether a hook, a macro, a function or a `do` block is at work.
import { OWN_PREFIX, type Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";
import type { Connection } from "../connection.ts";
import { BRIEFLY, whenFree } from "../locks.ts";
import { localName, oidOf } from "../names.ts";
import { dependentsOf } from "../promotion/dependents.ts";
import { stateOf } from "../results.ts";
import { bareNamesIn, mentionsIn, type Statement, wordsOf } from "../statement.ts";
import { type Attachment, areAlike, isConfigIndex, isForeignKey, isPrimaryKey, isSame } from "./attachment.ts";
import { type Attached, attachedWhere } from "./listing.ts";
import { MARK } from "./marks.ts";
import { Ownership } from "./ownership.ts";
import { type Removal, type Removals, removeNow } from "./removals.ts";

const NAME_TAKEN = ["42P07", "42710"];
const SECOND_PRIMARY_KEY = "42P16";
/** SQL over `pg_class c`. A grant on a whole schema also reaches the tables that are still staged. */
const IS_WORK_TABLE = `relkind = 'r' and relname ~ '^${OWN_PREFIX}[0-9a-f]{16}_'`;

export interface Attribution {
  readonly connection: Connection;
  readonly removals: Removals;
  /** Runs the work in the open transaction, or else in one of its own. */
  atomically(work: () => Promise<void>): Promise<void>;
  /** Whether this session has rebuilt the relation, so that its hooks expect a table with nothing on it. */
  isRebuilt(relation: Relation): boolean;
  /** The relation of the statement's node, and where its rows are for now. Undefined for `on-run-start` and `on-run-end`. */
  readonly node: Relation | undefined;
  readonly own: Relation | undefined;
}

/** The node's own relation, and those of whorl's that the statement names. A grant, or any hook of the run, may name a whole schema. */
function watched({ own }: Attribution, { tokens, words, hiddenWords, isDynamic }: Statement): string {
  const among = (names: Iterable<string>): string => `any (array[${[...names].map(postgres.literal)}]::name[])`;
  const inFull = mentionsIn(tokens).map(({ name }) => postgres.literal(name));
  const named = `relname = ${among(words)} and (
    format('"%s"."%s"', replace(nspname, '"', '""'), replace(relname, '"', '""')) = any (array[${inFull}]::text[])
    or relname = ${among([...bareNamesIn(tokens), ...hiddenWords])} and pg_table_is_visible(c.oid)
    or relname = ${among(hiddenWords)} and nspname = ${among(hiddenWords)})`;
  const isWide = (!own || words.has("grant")) && (isDynamic || words.has("tables"));
  const inSchema = isWide ? ` or nspname = ${among(words)}` : "";
  const marked = `select c.oid from pg_class c join pg_namespace n on n.oid = relnamespace
    where (${named}${inSchema}) and (${MARK} is not null or ${IS_WORK_TABLE})`;
  return `c.oid = any (array(${marked}) || ${own ? oidOf(own) : "null"}::oid)`;
}

/** Another build may drop one of them while its attachments are being read. */
async function readAttached(connection: Connection, condition: string): Promise<Attached[]> {
  const found = await connection.attempt(() => attachedWhere(connection, condition));
  return found instanceof StatementError ? attachedWhere(connection, condition) : found;
}

/** Whether the statement asks for an attachment that was there already, as a `grant` or an `if not exists` can. */
function asksFor({ sql, words }: Statement, { kind, name, definition, column }: Attachment): boolean {
  const says = (text: string): boolean => wordsOf(text).every((word) => words.has(word));
  if (column !== null && !words.has(column)) return false;
  if (kind === "grant")
    return words.has("grant") && says(/\bgrant\s+all\b/i.test(sql) ? name.replace(/^\w+/, "") : name);
  if (kind === "setting") return words.has("alter") && says(definition);
  if (kind === "comment") return words.has("comment") && sql.includes(definition);
  const verb = kind === "constraint" || kind === "membership" ? "add" : "create";
  return (
    words.has(verb) && words.has(kind === "membership" ? definition : kind.replace("unique ", "")) && words.has(name)
  );
}

/**
 * What dbt would have dropped with the old table, and so must give way to a hook that makes the same: whatever a rebuild
 * has kept, and the project's foreign keys, which dbt drops with the table that they refer to.
 */
function givesWay({ isRebuilt }: Attribution, owners: Ownership, attachment: Attachment): boolean {
  if (isForeignKey(attachment) && (owners.isProjects(attachment) || owners.isIn("unknown", attachment))) return true;
  return isRebuilt(owners.table.relation) && !owners.isProjects(attachment) && attachment.kind !== "grant";
}

/** The name that a refusal is about, in the quotes of the server's language. */
function takenName(refusal: StatementError): string | undefined {
  return NAME_TAKEN.includes(stateOf(refusal)) ? refusal.message.match(/["«»„“]\s?(.+?)\s?["«»“”]/)?.[1] : undefined;
}

function clashes(refusal: StatementError, attachment: Attachment): boolean {
  const { kind, name } = attachment;
  if (stateOf(refusal) === SECOND_PRIMARY_KEY) return isPrimaryKey(attachment);
  const taken = takenName(refusal);
  return taken !== undefined && (kind === "membership" ? refusal.message.includes(name) : taken === name);
}

/** dbt drops a table's views with it, so a hook may expect to make its own again. False where that is not the refusal's cause. */
async function dropHooksView(context: Attribution, { words }: Statement, refusal: StatementError): Promise<boolean> {
  const { connection, node } = context;
  const taken = takenName(refusal);
  if (!node || !taken || !words.has("view")) return false;
  const [oid] = await texts(connection.ask, `select ${oidOf(node)}::oid`);
  const views = oid ? await dependentsOf(connection, [oid]) : [];
  const namesakes = views.filter(({ relation }) => relation.identifier === taken);
  const view = namesakes.find(({ relation }) => words.has(relation.schema)) ?? namesakes[0];
  if (!view) return false;
  const name = localName(view.relation);
  const drop = `drop ${view.materialized ? "materialized view" : "view"} ${name}`;
  await context.atomically(() => whenFree(connection, [name], BRIEFLY, () => connection.run(drop)));
  return true;
}

/** Runs the statement, after removing whatever stands in its way and may be removed. Gives those too. */
async function makeWayFor<T>(
  context: Attribution,
  statement: Statement,
  before: readonly Ownership[],
  run: () => Promise<T>,
): Promise<[T, Attachment[]]> {
  const { connection, node, isRebuilt } = context;
  const mayMakeView = node !== undefined && isRebuilt(node) && statement.words.has("view");
  const gone: Attachment[] = [];
  for (;;) {
    const yielding = before.flatMap((owners) =>
      owners.table.attachments
        .filter((each) => !gone.includes(each) && givesWay(context, owners, each))
        .map((each) => ({ table: owners.table, each })),
    );
    const result = yielding.length > 0 || mayMakeView ? await connection.attempt(run) : await run();
    if (!(result instanceof StatementError)) return [result, gone];
    const clash = yielding.find(({ each }) => clashes(result, each));
    if (clash) {
      await context.atomically(() => removeNow(connection, [{ table: clash.table, attachments: [clash.each] }]));
      gone.push(clash.each);
    } else if (!mayMakeView || !(await dropHooksView(context, statement, result))) throw result;
  }
}

/** Those of unknown origin, and foreign keys, that the statement has made again under another name. */
function doubled(context: Attribution, owners: Ownership, after: Attached, made: readonly Attachment[]): Removal {
  const attachments = after.attachments.filter(
    (old) =>
      !made.includes(old) &&
      !context.removals.has(after, old) &&
      givesWay(context, owners, old) &&
      (owners.isIn("unknown", old) || owners.isProjects(old)) &&
      made.some((each) => areAlike(each, old) && !isSame(each, old)),
  );
  return { table: after, attachments };
}

/** Gives the statement's result, and the relations on which it made something. */
export async function attributing<T>(
  context: Attribution,
  statement: Statement,
  run: () => Promise<T>,
): Promise<[T, Relation[]]> {
  const { connection, removals, own } = context;
  const condition = watched(context, statement);
  const before = (await readAttached(connection, condition)).map((table) => new Ownership(connection, table));
  const [result, gone] = await makeWayFor(context, statement, before, run);
  const changed: Relation[] = [];
  if (before.length === 0) return [result, changed];
  const oids = before.map(({ table }) => table.oid);
  for (const table of await readAttached(connection, `c.oid in (${oids})`)) {
    const earlier = before.find((each) => each.table.oid === table.oid) as Ownership;
    const held = earlier.table.attachments.filter((each) => !gone.includes(each));
    const made = table.attachments.filter((each) => !held.some((old) => isSame(old, each) && areAlike(old, each)));
    const isAbout =
      statement.words.has(table.relation.identifier) ||
      statement.words.has("tables") ||
      !own ||
      localName(own) === localName(table.relation);
    const asked = isAbout ? table.attachments.filter((each) => asksFor(statement, each)) : [];
    const owners = new Ownership(connection, { ...table, mark: table.mark ?? earlier.mark });
    const claimed = [...made, ...asked].filter((each) => !isConfigIndex(each));
    const surplus = doubled(context, earlier, table, made).attachments;
    if (claimed.length > 0) await owners.claim("hooks", claimed, table.attachments);
    if (surplus.length > 0) await context.atomically(() => removals.add(table, surplus));
    if (made.length > 0) changed.push(table.relation);
  }
  return [result, changed];
}
