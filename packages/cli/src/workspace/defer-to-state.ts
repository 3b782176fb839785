// dbt's `--defer`: which refs read the relations of a saved manifest instead of this target's.
import type { SavedManifest } from "@whorl/artifacts";
import { isDataNode, isEphemeral, isObject, type Project, type Relation, relationOf } from "@whorl/core";
import type { Engine } from "@whorl/warehouse";

interface Deferral {
  readonly project: Project;
  readonly saved: SavedManifest;
  /** These always resolve to this target. */
  readonly selected: ReadonlySet<string>;
  /** Without it, a node that this target has built is read from here. */
  readonly favorState: boolean;
  readonly engine: Engine;
}

/** The keys of those that are there, among others. */
export async function existing(relations: readonly Relation[], engine: Engine): Promise<Set<string>> {
  const { dialect } = engine;
  const schemas = new Map(relations.map((relation) => [dialect.schemaKey(relation), dialect.schemaOf(relation)]));
  const session = await engine.connect();
  try {
    return new Set((await session.catalog([...schemas.values()])).map(({ relation }) => dialect.key(relation)));
  } finally {
    await session.release();
  }
}

/** By unique id, where the manifest has the project's models, seeds and snapshots. */
export function savedRelations(project: Project, saved: SavedManifest): Map<string, Relation> {
  const relations = new Map<string, Relation>();
  for (const [id, node] of project.nodes) {
    const entry = saved.nodes.get(id);
    if (!entry || !isDataNode(node) || node.resource_type === "source" || isEphemeral(node)) continue;
    if (isObject(entry.config) && entry.config.materialized === "ephemeral") continue;
    const database = typeof entry.database === "string" ? entry.database : null;
    relations.set(id, { ...relationOf(node), database, schema: String(entry.schema), identifier: String(entry.alias) });
  }
  return relations;
}

export async function deferToState({
  project,
  saved,
  selected,
  favorState,
  engine,
}: Deferral): Promise<Map<string, Relation>> {
  const candidates = [...savedRelations(project, saved)].flatMap(([id, there]) => {
    const node = project.nodes.get(id);
    return node && isDataNode(node) && !selected.has(id) ? { id, here: relationOf(node), there } : [];
  });
  const built =
    favorState || candidates.length === 0
      ? new Set()
      : await existing(
          candidates.map(({ here }) => here),
          engine,
        );
  return new Map(
    candidates.filter(({ here }) => !built.has(engine.dialect.key(here))).map(({ id, there }) => [id, there]),
  );
}
