// The audits that a model may have: each as whorl is given it, and as the test itself evaluates it.
import type { Files, Rows } from "../../support/project.ts";
import type { Random } from "../../support/random.ts";
import type { Focus } from "./world.ts";

interface Definition {
  /** A generic audit's column and YAML. */
  generic?: [column: string, test: string | object];
  /** A singular audit's query. */
  singular?: (ref: string) => string;
  /** The rows that break it, each as the values that tell one failure from another. */
  failures: (rows: Rows) => string[];
}

const where = (isBad: (v: unknown) => boolean) => (rows: Rows) =>
  rows.filter(([, v]) => isBad(v)).map(([id, v]) => `(${id}, ${v})`);
const isNegative = (v: unknown) => Number(v) < 0;
const isBad = (v: unknown) => v === null || isNegative(v);

/** On SQLite, a schema other than `main` is a prefix of the table's name. */
const QUOTE = `{{ '"' if target.type == 'sqlite' and target.name == 'prod' }}`;

const AUDITS = {
  unique: {
    generic: ["id", "unique"],
    failures: (rows) => rows.map(([id]) => `id ${id}`).filter((id, _, all) => all.indexOf(id) < all.lastIndexOf(id)),
  },
  not_null: { generic: ["v", "not_null"], failures: where((v) => v === null) },
  // A `{% test %}` macro of the project, which is declared to judge each row alone.
  not_negative: { generic: ["v", { not_negative: { config: { audit_delta: true } } }], failures: where(isNegative) },
  rows: { singular: (ref) => `select * from {{ ${ref} }} where v < 0 or v is null`, failures: where(isBad) },
  // Its result stays the same when a group that fails already gains another bad row.
  grouped: {
    singular: (ref) => `select id % 2 as half from {{ ${ref} }} group by id % 2 having min(coalesce(v, -1)) < 0`,
    failures: where(isBad),
  },
  spelt: {
    singular: (ref) =>
      `select * from ${QUOTE}{{ ${ref}.schema }}.{{ ${ref}.identifier }}${QUOTE} where v < 0 or v is null`,
    failures: where(isBad),
  },
} satisfies Record<string, Definition>;

export type Audit = keyof typeof AUDITS;

const ALL = Object.keys(AUDITS) as Audit[];
const definitionOf = (audit: Audit): Definition => AUDITS[audit];

export const AUDIT_MACROS =
  "{% test not_negative(model, column_name) %}select * from {{ model }} where {{ column_name }} < 0{% endtest %}";

export function drawAudits(random: Random, focus: Focus): Audit[] {
  if (focus === "skips") return random.chance(25) ? ["unique"] : [];
  return [...new Set([50, 12].flatMap((percent) => (random.chance(percent) ? [random.pick(ALL)] : [])))];
}

/** Its name in a build's results. */
export function auditName(audit: Audit, model: string): string {
  return [audit, model, ...(definitionOf(audit).generic?.slice(0, 1) ?? [])].join("_");
}

export function auditedColumns(audits: readonly Audit[]) {
  const generics = audits.map((audit) => definitionOf(audit).generic).filter((generic) => generic !== undefined);
  return ["id", "v"].map((name) => ({
    name,
    data_tests: generics.filter(([column]) => column === name).map(([, test]) => test),
  }));
}

/** The file of every singular audit, with null for those that the model does not have. */
export function auditFiles(audits: readonly Audit[], model: string): Files {
  const files: Files = {};
  for (const audit of ALL) {
    const sql = definitionOf(audit).singular?.(`ref('${model}')`);
    if (sql) files[`tests/${auditName(audit, model)}.sql`] = audits.includes(audit) ? sql : null;
  }
  return files;
}

/** The failures of `after` that `before` did not have, or had fewer times. */
export function gainedFailures(audit: Audit, before: Rows | null, after: Rows | null): string[] {
  const { failures } = definitionOf(audit);
  const old = failures(before ?? []);
  return failures(after ?? []).filter((failure) => {
    const at = old.indexOf(failure);
    if (at >= 0) old.splice(at, 1);
    return at < 0;
  });
}
