// The data version of whatever SQL can read: tables, views and the warehouse's own functions, followed to their ends.
import { OWN_PREFIX, type Relation, type Schema, type Unknown } from "@whorl/core";
import {
  areAllVersioned,
  DATE_INPUT,
  distinct,
  type Footprint,
  hashEntries,
  type InputFacts,
  unknownsIn,
} from "@whorl/planner";
import { type Name, nameText } from "@whorl/sql";
import type { StateReader } from "@whorl/state";
import type { Ambient, ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { readSql } from "./reading.ts";
import type { RelationIndex } from "./relation-index.ts";
import { declaredVersion, declaresVersion, measuredVersion, type SourceVersion } from "./source-version.ts";
import type { StagedRelation, StagedRelations } from "./staged.ts";

/** The session that reads, and what it can see. */
export interface Reader {
  readonly session: ReadSession;
  /** The pending nodes whose rows this session need not wait for: it has written them, or they are staged or unchanged. */
  readonly drafted?: ReadonlySet<string>;
  /** The relations whose reads it has redirected. */
  readonly staged?: StagedRelations;
  /** The node being decided. What it reads of its own relation is no input. */
  readonly self?: string;
}

export interface InputVersions extends InputFacts {
  readonly readsSelf: boolean;
  /** The tables that are read in the end. They are checked again after a write. */
  readonly leaves: readonly Relation[];
  /** Whether any of those is a source whose version follows from its rows alone. */
  readonly hasChecksums?: boolean;
}

interface Version extends Omit<InputVersions, "versions"> {
  readonly value: string;
  /** It holds only for this reader at this moment, and so is not cached. */
  readonly provisional: boolean;
}

interface Walk extends Reader {
  readonly seen: Map<string, Version>;
}

const SOURCES_AT_ONCE = 250;
const PLAIN: Version = { value: "", unknowns: [], awaited: [], readsSelf: false, leaves: [], provisional: false };

function unknown(reason: Unknown): Version {
  return { ...PLAIN, unknowns: [reason] };
}

function behind(through: string, unknowns: readonly Unknown[]): Unknown[] {
  return unknowns.map((each) => ({ kind: "indirect", through, unknown: each }));
}

/** What some SQL reads: each input's version by its key, and what else has none. */
interface SqlReads {
  readonly inputs: Map<string, Version>;
  readonly own: Unknown[];
}

function combine({ inputs, own }: SqlReads): InputVersions & { provisional: boolean } {
  const versions: Record<string, string> = {};
  for (const [key, input] of inputs) if (input.value !== "" && areAllVersioned(input)) versions[key] = input.value;
  const all = [...inputs.values()];
  return {
    versions,
    unknowns: distinct([...own, ...all.flatMap(({ unknowns }) => unknowns)]),
    awaited: [...new Set(all.flatMap(({ awaited }) => awaited))],
    leaves: [...new Set(all.flatMap(({ leaves }) => leaves))],
    hasChecksums: all.some(({ hasChecksums }) => hasChecksums),
    emptied: all.find(({ emptied }) => emptied)?.emptied,
    readsSelf: all.some(({ readsSelf }) => readsSelf),
    provisional: all.some(({ provisional }) => provisional),
  };
}

export class Versions {
  /** Counts the calls of `forget`. While it stays the same, so does every version. */
  epoch = 0;
  readonly #known = new Map<string, Version>();
  /** Promises, so that two workers do not both scan one source. */
  readonly #sources = new Map<string, Promise<SourceVersion>>();
  #batchMeasurement: Promise<void> | undefined;

  constructor(
    private readonly context: SurveyContext,
    private readonly state: StateReader,
    private readonly relationIndex: RelationIndex,
    private readonly ambient: Ambient,
  ) {}

  /** After these relations, or anything at all, may have been written by other than their nodes. */
  forget(relations?: readonly Relation[]): void {
    this.epoch++;
    this.#known.clear();
    if (!relations) this.#sources.clear();
    for (const relation of relations ?? []) this.#sources.delete(this.context.engine.dialect.key(relation));
  }

  /** The relation that the engine would take a name for, if there is one. */
  async resolve(session: ReadSession, name: Name, within?: Schema): Promise<Relation | undefined> {
    if (name.at(-1)?.text.includes(OWN_PREFIX)) return undefined;
    for (const candidate of session.candidates(name, this.ambient, within)) {
      const owner = this.relationIndex.owner(this.context.engine.dialect.key(candidate));
      // Where a schema is only a prefix of the name, the name alone does not say which schema has its record.
      const relation = owner ? this.context.renderer.resolve(owner) : candidate;
      if (owner && this.relationIndex.isPending(owner.unique_id)) return relation;
      if (!this.state.knows(relation)) await this.state.load(session, [relation]);
      if (this.state.entry(relation)) return relation;
    }
    return undefined;
  }

  /** `refs` are node ids. Each counts where its relation exists, even if the SQL does not seem to name it. */
  async gather(reader: Reader, footprints: readonly Footprint[], refs: readonly string[]): Promise<InputVersions> {
    const walk = { ...reader, seen: new Map<string, Version>() };
    const { inputs, own } = await this.#follow(walk, footprints);
    for (const id of refs) {
      const key = this.relationIndex.keyOf(id);
      if (key === undefined || inputs.has(key)) continue;
      const source = this.relationIndex.source(key);
      const node = this.relationIndex.owner(key) ?? source;
      const relation = node && this.context.renderer.resolve(node);
      const isThere = relation && (this.state.entry(relation) ?? walk.staged?.get(key));
      if (relation && (isThere || (declaresVersion(source) && source.whorl.location))) {
        inputs.set(key, await this.#relation(walk, key, relation));
      }
    }
    return combine({ inputs, own });
  }

  async #follow(walk: Walk, footprints: readonly Footprint[], within?: Schema): Promise<SqlReads> {
    const inputs = new Map<string, Version>();
    const own: Unknown[] = [];
    for (const footprint of footprints) {
      for (const name of footprint.tables) {
        const relation = await this.resolve(walk.session, name, within);
        if (relation) {
          const key = this.context.engine.dialect.key(relation);
          inputs.set(key, this.#known.get(key) ?? (await this.#relation(walk, key, relation)));
        } else own.push({ kind: "not in catalog", name: nameText(name) });
      }
      for (const name of footprint.foreignFunctions) {
        const key = `function ${nameText(name).toLowerCase()}`;
        inputs.set(key, await this.#once(walk, key, () => this.#routine(walk, name)));
      }
      if (footprint.readsDate) inputs.set(DATE_INPUT, { ...PLAIN, value: this.ambient.date });
      if (footprint.readsDate) this.context.readElsewhere?.();
      own.push(...unknownsIn(footprint));
    }
    return { inputs, own };
  }

  async #once(walk: Walk, key: string, compute: () => Promise<Version>): Promise<Version> {
    const known = this.#known.get(key) ?? walk.seen.get(key);
    if (known) return known;
    const { epoch } = this;
    walk.seen.set(key, { ...unknown({ kind: "cycle", name: this.relationIndex.label(key) }), provisional: true });
    const version = await compute();
    walk.seen.set(key, version);
    if (!version.provisional && epoch === this.epoch) this.#known.set(key, version);
    return version;
  }

  #relation(walk: Walk, key: string, relation: Relation): Promise<Version> {
    return this.#once(walk, key, async () => {
      const id = this.relationIndex.owner(key)?.unique_id;
      if (id !== undefined && id === walk.self) return { ...PLAIN, readsSelf: true, provisional: true };
      const staged = walk.staged?.get(key);
      if (staged) return { ...(await this.#staged(walk, key, staged)), provisional: true };
      if (id === undefined || !this.relationIndex.isPending(id)) return this.#published(walk, key, relation);
      if (walk.drafted?.has(id)) return { ...(await this.#published(walk, key, relation)), provisional: true };
      // So that a plan can say what lies behind a view that is itself still to be built.
      const footprint = this.state.record(relation)?.footprint;
      const own = footprint ? unknownsIn(footprint) : [];
      return { ...PLAIN, awaited: [id], unknowns: behind(this.relationIndex.label(key), own), provisional: true };
    });
  }

  async #staged(walk: Walk, key: string, { relation, record }: StagedRelation): Promise<Version> {
    const label = this.relationIndex.label(key);
    if (!record) return unknown({ kind: "not in catalog", name: label });
    const { dataVersion, footprint } = record;
    const version = footprint
      ? this.#derived(dataVersion, await this.#follow(walk, [footprint], relation), label)
      : { ...PLAIN, value: dataVersion };
    return { ...version, emptied: record.emptied ? label : version.emptied };
  }

  async #published(walk: Walk, key: string, relation: Relation): Promise<Version> {
    const { session } = walk;
    const source = this.relationIndex.source(key);
    const relationStatus = await this.state.relationStatus(session, relation);
    const latest =
      relationStatus === "recorded" || relationStatus === "restored" ? this.state.record(relation) : undefined;
    const record = latest && this.relationIndex.buildsNode(latest.node) ? latest : undefined;
    const emptied = record?.emptied ? this.relationIndex.label(key) : undefined;
    const isView = this.state.entry(relation)?.kind === "view";

    if (record && !isView) return { ...PLAIN, value: record.dataVersion, emptied, leaves: [relation] };
    if (isView && (record || !declaresVersion(source))) {
      const { hash, footprint } = record?.footprint
        ? { hash: record.dataVersion, footprint: record.footprint }
        : readSql(this.context, await session.viewDefinition(relation));
      const version = this.#derived(
        hash,
        await this.#follow(walk, [footprint], relation),
        this.relationIndex.label(key),
      );
      return { ...version, emptied: emptied ?? version.emptied };
    }
    if (session.tableVersions) {
      const { renderer } = this.context;
      this.#batchMeasurement ??= this.measureTogether(
        session,
        this.relationIndex.awaitedSources().map((each) => renderer.resolve(each)),
      );
      await this.#batchMeasurement;
    }
    const take = (): Promise<SourceVersion> => {
      const taking = declaresVersion(source)
        ? declaredVersion(this.context, session, source)
        : measuredVersion(this.context, session, relation, source);
      this.#sources.set(key, taking);
      return taking;
    };
    // If another reader failed to measure it, this one tries again: that session may have been interrupted.
    const taken = await (this.#sources.get(key)?.catch(take) ?? take());
    return "kind" in taken
      ? unknown(taken)
      : { ...PLAIN, value: taken.version, leaves: [relation], hasChecksums: taken.isChecksum };
  }

  /** Measures source tables in few round trips, where the engine can. Those that this fails for are measured alone. */
  async measureTogether(session: ReadSession, sources: readonly Relation[]): Promise<void> {
    const { key } = this.context.engine.dialect;
    const due = sources.filter(
      (source) =>
        this.state.entry(source)?.kind === "table" && !declaresVersion(this.relationIndex.source(key(source))),
    );
    const { epoch } = this;
    while (due.length > 0) {
      const some = due.splice(0, SOURCES_AT_ONCE);
      const versions = await session.tableVersions?.(some).catch(() => undefined);
      for (const [at, relation] of some.entries()) {
        const measured = epoch === this.epoch ? versions?.[at] : undefined;
        if (measured && "version" in measured) this.#sources.set(key(relation), Promise.resolve(measured));
      }
    }
  }

  /** A view's or a function's version: its definition, and its inputs' versions. */
  #derived(definition: string, { inputs, own }: SqlReads, label: string): Version {
    const { versions, ...rest } = combine({ inputs, own: behind(label, own) });
    return { ...rest, value: hashEntries({ ...versions, "": definition }, this.context.hash) };
  }

  async #routine(walk: Walk, name: Name): Promise<Version> {
    const overloads = await walk.session.routines(name);
    const label = `${nameText(name)}()`;
    if (overloads.length === 0 || overloads.some(({ sql, pure }) => sql === undefined && !pure)) {
      return unknown({ kind: "opaque function", name: label });
    }
    const bodies = overloads.flatMap(({ sql }) => (sql === undefined ? [] : [readSql(this.context, sql).footprint]));
    const definition = overloads
      .map((overload) => overload.definition)
      .sort()
      .join("\0");
    return this.#derived(definition, await this.#follow(walk, bodies), label);
  }
}
