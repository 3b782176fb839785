// The catalog queries that are sent for every node. Planning one takes longer than running it, so each connection plans it once.

/** `build` writes the query around its arguments, which are SQL. It must give the same text for the same arguments. */
export interface Reusable {
  readonly build: (...args: string[]) => string;
  readonly args: readonly string[];
}

export type Query = string | Reusable;

/** The query casts each argument, since a parameter has no type of its own. */
export function reusable(build: Reusable["build"], ...args: string[]): Reusable {
  return { build, args };
}

export interface Batch {
  /** First those that prepare a query, and then one for each query. */
  readonly statements: readonly string[];
  /** Call it once they have run. After an error, it is not known which of them were prepared. */
  confirm(): void;
}

export class PreparedQueries {
  /** By a query's text, the name that it has on the server. */
  readonly #names = new Map<string, string>();
  #count = 0;

  /** Behind a pooler, the next statement may reach another server connection, so nothing is prepared. */
  constructor(private readonly isPooled: boolean) {}

  batch(queries: readonly Query[]): Batch {
    const added = new Map<string, string>();
    const runs = queries.map((query) => {
      if (typeof query === "string") return query;
      const { build, args } = query;
      if (this.isPooled) return build(...args.map((arg) => `(${arg})`));
      const text = build(...args.map((_, at) => `$${at + 1}`));
      const name = this.#names.get(text) ?? added.get(text) ?? `_whorl_query_${++this.#count}`;
      if (!this.#names.has(text)) added.set(text, name);
      return args.length > 0 ? `execute ${name} (${args})` : `execute ${name}`;
    });
    return {
      statements: [...[...added].map(([text, name]) => `prepare ${name} as ${text}`), ...runs],
      confirm: () => {
        for (const [text, name] of added) this.#names.set(text, name);
      },
    };
  }

  /** After a statement that may have removed them from the server. */
  forget(): void {
    this.#names.clear();
  }
}
