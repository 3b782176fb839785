// `lineage` against the engine: each column is dropped in turn, and all that then fails or changes must have been listed.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { engines } from "../support/engines.ts";
import { FAST_FOLDER, type Project, project, root } from "../support/project.ts";
import { AWKWARD, CLAUSES } from "./lineage-awkward.ts";

/** Uses that may get by without the column. */
const TOLERANT = ["distinct", "exposure"];

/** Builds the project. `restore` puts the warehouse's files back as they are then. */
async function built(shop: Project) {
  await shop.ok("build");
  await shop.ok("docs generate --no-compile");
  const [manifest, catalog] = ["manifest", "catalog"].map((name) => JSON.parse(shop.read(`target/${name}.json`)));
  const nodes = { ...manifest.nodes, ...manifest.sources, ...manifest.unit_tests };
  const tables = Object.entries<{ columns: object }>({ ...catalog.nodes, ...catalog.sources }).map(
    ([id, { columns }]) => ({
      id,
      columns: Object.keys(columns).filter((name) => !name.startsWith("dbt_")),
    }),
  );
  const models = tables.filter(({ id }) => id.startsWith("model.")).map(({ id }) => nodes[id].name);
  const rows = await shop.contents(models);
  const files = () => readdirSync(shop.dir).filter((name) => /\.(db|duckdb|sqlite)\b/.test(name));
  const kept = files().map((name) => [name, readFileSync(join(shop.dir, name))] as const);
  const restore = () => {
    for (const name of files()) rmSync(join(shop.dir, name), { recursive: true });
    for (const [name, bytes] of kept) writeFileSync(join(shop.dir, name), bytes);
  };
  return { shop, nodes, tables, rows, restore };
}

/** A model loses the column in its SQL, and any other table in the warehouse. The sets hold unique ids. */
async function without({ shop, nodes, rows, restore }: Awaited<ReturnType<typeof built>>, id: string, rest: string[]) {
  const { resource_type: type, original_file_path: file, relation_name: relation, fqn } = nodes[id];
  const code = shop.read(file);
  if (type === "model") shop.write({ [file]: `select ${rest} from (\n${code}\n) as whole` });
  else {
    const copy = `create temp table kept as select ${rest} from ${relation}`;
    await shop.sql(copy, `drop table ${relation}`, `create table ${relation} as select * from kept`);
  }
  // Audits run apart from the build, where one that fails would hold back what it hides.
  const self = type === "source" ? `source:${fqn.slice(-2).join(".")}` : fqn.join(".");
  const only = type === "model" ? "" : ` --exclude ${self}`;
  const build = await shop.run(`build --no-audits --no-tests --no-load -s ${self}+${only}`);
  const checks = await shop.run("test");
  expect(build.code, build.output).toBeLessThan(2);
  const after = await shop.contents(Object.keys(rows));
  shop.write({ [file]: code });
  restore();

  const having = (pattern: RegExp, { results }: typeof build): string[] =>
    Object.values(results).flatMap(({ status, unique_id }) => (pattern.test(status) ? unique_id : []));
  const unbuilt = new Set(having(/error|skipped/, build));
  const parentsOf = (each: string): string[] => nodes[each].depends_on.nodes;
  const inputsOf = (check: string) =>
    check.startsWith("unit_test.") ? parentsOf(check).flatMap(parentsOf) : parentsOf(check);
  // Like a skipped model, a check that reads a node which could not be built says nothing of the column.
  const blocked = new Set([
    ...having(/skipped/, build),
    ...having(/./, checks).filter((check) => inputsOf(check).some((each) => unbuilt.has(each))),
  ]);
  const changed = having(/success/, build).filter(
    (each) =>
      each.startsWith("model.") && each !== id && String(after[nodes[each].name]) !== String(rows[nodes[each].name]),
  );
  const broken = [...having(/error/, build), ...having(/error|fail/, checks), ...changed].filter(
    (each) => !blocked.has(each),
  );
  return { broken, blocked };
}

/** Gives how many columns broke something. */
async function dropEach(shop: Project): Promise<number> {
  const state = await built(shop);
  let needed = 0;
  for (const { id, columns } of state.tables.filter((table) => table.columns.length > 1)) {
    for (const column of columns) {
      const at = `${id}.${column}`;
      const { nodes, downstream, uses } = JSON.parse(
        (await shop.ok(`lineage ${at} --downstream --output json`)).stdout,
      );
      const children = new Set([...downstream, ...uses].map(({ child }) => child));
      const listed = nodes.filter((point) => children.has(point.id)).map(({ node }) => node);
      const { broken, blocked } = await without(
        state,
        id,
        columns.filter((each) => each !== column),
      );
      const unlisted = broken.filter((each) => !listed.includes(each));
      expect.soft(unlisted, `not listed for ${at}`).toEqual([]);
      const naming = uses.filter(
        ({ parent, how, own }) => parent === at && !own && how.some((each) => !TOLERANT.includes(each)),
      );
      const unharmed = naming.map(({ child }) => child).filter((each) => !broken.includes(each) && !blocked.has(each));
      expect.soft(unharmed, `listed in vain for ${at}`).toEqual([]);
      if (broken.length > 0) needed++;
    }
  }
  return needed;
}

describe.runIf(engines.includes("sqlite"))("dropping each column of an example", () => {
  test.each(readdirSync(join(root, "examples")))("%s", async (example) => {
    const shop = project({ engine: "sqlite", from: `examples/${example}`, parent: FAST_FOLDER });
    expect(await dropEach(shop)).toBeGreaterThan(3);
  });
});

describe.runIf(engines.includes("duckdb"))("awkward SQL", () => {
  test("dropping each column", async () => {
    const shop = project({ files: AWKWARD.files, parent: FAST_FOLDER });
    expect(await dropEach(shop)).toBeGreaterThan(Object.keys(AWKWARD.needs).length);
  });

  // A view shows the loss at once, so this needs no builds.
  test("a column that one clause needs breaks that view and no other", async () => {
    const { shop, rows, restore } = await built(project({ files: CLAUSES.files, parent: FAST_FOLDER }));
    for (const column of Object.keys(CLAUSES.needs)) {
      await shop.sql(`alter table @base drop column ${column}`);
      const after = await shop.contents(Object.keys(rows));
      restore();
      expect(Object.keys(rows).filter((name) => String(after[name]) !== String(rows[name]))).toEqual([`by_${column}`]);
    }
  });

  test.each([CLAUSES, AWKWARD])(
    "each column lists its own readers, marked, and no others: %#",
    async ({ files, needs }) => {
      const shop = project({ files });
      for (const [column, listed] of Object.entries(needs)) {
        const { stdout } = await shop.ok(`lineage base.${column} --downstream --no-introspect`);
        expect.soft(stdout.match(/(?<=─ ).*/g) ?? [], column).toEqual(listed);
      }
    },
  );
});
