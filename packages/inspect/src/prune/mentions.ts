// The relations that the project reads by name, without `ref`: in a node's SQL, its hooks, or a query of its template.
import { hooksOf, isPythonModel, labelOf, type Node, type QueryPort, type Relation, WhorlError } from "@whorl/core";
import { inspectQuery, type Name, splitStatements, targetsOf } from "@whorl/sql";
import type { Ambient } from "@whorl/warehouse";
import type { PruneContext } from "./orphans.ts";

const COMMENTS = /--.*|\/\*[\s\S]*?\*\/|\{#[\s\S]*?#\}/g;
const QUOTE = "[\"'`]?";

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** For text that cannot be read as SQL. With `qualified`, the name must follow its schema, or Jinja that may give that. */
function spells(text: string, { schema, identifier }: Relation, qualified: boolean): boolean {
  const lead = qualified ? `((?<!\\w)${literally(schema)}|\\}\\})${QUOTE}\\.${QUOTE}` : "(?<!\\w)";
  return new RegExp(`${lead}${literally(identifier)}(?!\\w)`, "i").test(text.replace(COMMENTS, ""));
}

/** A node's templates, besides its own SQL. */
function textsOf(node: Node): string[] {
  const hooks = hooksOf(node).map(({ sql }) => sql);
  const queries = node.resource_type === "source" ? [node.loaded_at_query, node.config.data_version] : [];
  return [...hooks, ...queries].filter((text) => typeof text === "string");
}

function describe(node: Node): string {
  return node.resource_type === "operation" ? `the hook ${node.name}` : `the ${node.resource_type} ${labelOf(node)}`;
}

class Mentions {
  /** By a relation's key, the first reader that was found. */
  readonly readers = new Map<string, string>();
  readonly #context: PruneContext;
  readonly #relations: readonly Relation[];
  readonly #ambient: Ambient;

  constructor(context: PruneContext, relations: readonly Relation[], ambient: Ambient) {
    this.#context = context;
    this.#relations = relations;
    this.#ambient = ambient;
  }

  #note(reader: string, isRead: (relation: Relation) => boolean): void {
    const { key } = this.#context.dialect;
    for (const relation of this.#relations)
      if (!this.readers.has(key(relation)) && isRead(relation)) this.readers.set(key(relation), reader);
  }

  inText(reader: string, text: string, qualified: boolean): void {
    this.#note(reader, (relation) => spells(text, relation, qualified));
  }

  /** A bare name counts in every schema, since a hook may set the search path. */
  #inName(reader: string, name: Name): void {
    const { session, dialect } = this.#context;
    const meant = session.candidates(name, this.#ambient).map(dialect.key);
    const bare = name.length === 1 && dialect.traits.schemas !== "prefix" ? name[0]?.text.toLowerCase() : undefined;
    this.#note(
      reader,
      (relation) => meant.includes(dialect.key(relation)) || relation.identifier.toLowerCase() === bare,
    );
  }

  async #inSql(reader: string, sql: string): Promise<void> {
    const { session, dialect } = this.#context;
    for (const statement of splitStatements(sql, dialect.syntax)) {
      const { tables, foreignFunctions, unknowns } = inspectQuery(statement, dialect.syntax);
      for (const name of [...tables, ...targetsOf(statement, dialect.syntax).map((target) => target.name)])
        this.#inName(reader, name);
      // A name may be in a string, as in `query_table('orders')`, or in the body of a function.
      this.inText(reader, statement, !unknowns.some(({ kind }) => kind === "unparsed" || kind === "catalog"));
      for (const name of foreignFunctions)
        for (const { definition } of await session.routines(name)) this.inText(reader, definition, false);
    }
  }

  /** Notes what a template asks of the warehouse, as it asks. */
  #portFor(reader: string): QueryPort {
    const { warehouse, dialect } = this.#context;
    const noted = (relation: Relation): Relation => {
      this.#note(reader, (each) => dialect.key(each) === dialect.key(relation));
      return relation;
    };
    return {
      ...warehouse,
      query: (sql) => this.#inSql(reader, sql).then(() => warehouse.query(sql)),
      describe: (sql) => this.#inSql(reader, sql).then(() => warehouse.describe(sql)),
      columns: (relation) => warehouse.columns(noted(relation)),
      find: (relation) => warehouse.find(noted(relation)),
    };
  }

  async inNode(node: Node): Promise<void> {
    const { renderer } = this.#context;
    const reader = describe(node);
    const read = async (template: string, render: () => Promise<{ sql: string; header?: string }>): Promise<void> => {
      // Another `--vars` may take a branch that this render does not.
      this.inText(reader, template, true);
      try {
        const { sql, header = "" } = await render();
        for (const text of [sql, header]) await this.#inSql(reader, text);
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        this.inText(reader, template, false);
      }
    };
    for (const incremental of node.config.materialized === "incremental" ? [false, true] : [false]) {
      const options = { warehouse: this.#portFor(reader), incremental, results: [], silent: true };
      if (isPythonModel(node)) this.inText(reader, node.raw_code, false);
      else if ("raw_code" in node && node.resource_type !== "seed")
        await read(node.raw_code, () => renderer.render(node, options));
      for (const text of textsOf(node)) await read(text, () => renderer.renderText(node, text, options));
    }
  }
}

/** By the key of each of `relations` that the project names, what names it. It renders every node, and writes nothing. */
export async function mentionsOf(
  context: PruneContext,
  relations: readonly Relation[],
): Promise<ReadonlyMap<string, string>> {
  if (relations.length === 0) return new Map();
  const { project, session } = context;
  const mentions = new Mentions(context, relations, await session.ambient());
  for (const node of project.nodes.values()) await mentions.inNode(node);
  // Only `run-operation` may call a macro, so there is nothing to render it with.
  for (const { name, package_name: owner, macro_sql: text } of project.macros.values())
    if (owner === project.name) mentions.inText(`the macro ${name}`, text, true);
  return mentions.readers;
}
