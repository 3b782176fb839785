// The cache in `target/`: one file a section, read when first asked for and written only when it has changed.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Hash, Mask } from "@whorl/core";
import type { ProjectCache } from "../loaded-project.ts";

/** The bundler sets it to a hash of whorl's source, so that no build reads what another wrote. */
declare const WHORL_BUILD: string | undefined;

const FORMAT = 1;
const FOLDER = "whorl_cache";
/** A section keeps this many entries, or twice the most that one command has used, dropping the longest unused. */
const MIN_CAPACITY = 4096;

interface Stored {
  readonly peak: number;
  /** The most recently used first. */
  readonly entries: readonly (readonly [string, unknown])[];
}

interface Section {
  readonly peak: number;
  readonly stored: ReadonlyMap<string, unknown>;
  readonly used: Map<string, unknown>;
  changed: boolean;
}

/** `mask` finds secrets: a section that holds one is not written. */
export function openCache(targetPath: string, hash: Hash, mask: Mask): ProjectCache {
  const folder = join(targetPath, FOLDER);
  const sections = new Map<string, Section>();
  const pathOf = (name: string): string => join(folder, encodeURIComponent(name));
  const build = typeof WHORL_BUILD === "undefined" ? "source" : WHORL_BUILD;
  const headerOf = (name: string, body: string): string => `whorl cache ${FORMAT} ${build} ${hash(name)} ${hash(body)}`;

  function read(name: string): Stored | undefined {
    try {
      const text = readFileSync(pathOf(name), "utf8");
      const end = text.indexOf("\n");
      const body = text.slice(end + 1);
      return text.slice(0, end) === headerOf(name, body) ? (JSON.parse(body) as Stored) : undefined;
    } catch {
      return undefined;
    }
  }

  function open(name: string): Section {
    let section = sections.get(name);
    if (!section) {
      const stored = read(name);
      section = { peak: stored?.peak ?? 0, stored: new Map(stored?.entries), used: new Map(), changed: false };
      sections.set(name, section);
    }
    return section;
  }

  function write(name: string, { peak: formerPeak, stored, used }: Section): void {
    const peak = Math.max(formerPeak, used.size);
    const idle = [...stored].filter(([key]) => !used.has(key));
    const entries = [...used, ...idle].slice(0, Math.max(MIN_CAPACITY, 2 * peak));
    const body = JSON.stringify({ peak, entries } satisfies Stored);
    if (mask(body) !== body) return;
    const draft = `${pathOf(name)}.${crypto.randomUUID()}`;
    try {
      mkdirSync(folder, { recursive: true });
      try {
        writeFileSync(draft, `${headerOf(name, body)}\n${body}`);
        renameSync(draft, pathOf(name));
      } finally {
        rmSync(draft, { force: true });
      }
    } catch {
      // A read-only or full disk costs the next command time, and nothing else.
    }
  }

  return {
    get<T>(name: string, key: string): T | undefined {
      const { stored, used } = open(name);
      const value = used.has(key) ? used.get(key) : stored.get(key);
      if (value !== undefined) used.set(key, value);
      return value as T | undefined;
    },
    set(name, key, value) {
      const section = open(name);
      section.used.set(key, value);
      section.changed = true;
    },
    save() {
      for (const [name, section] of sections) {
        if (section.changed) write(name, section);
        section.changed = false;
      }
    },
  };
}
