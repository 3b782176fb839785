// The cache in `target/`: one file a section, read when first asked for and written only when it has changed.
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Mask } from "@whorl/core";
import type { ProjectCache } from "../loaded-project.ts";
import type { ProjectMemory } from "./memory.ts";

/** The bundler sets it to a hash of whorl's source, so that no build reads what another wrote. */
declare const WHORL_BUILD: string | undefined;

const FORMAT = 1;
const FOLDER = "whorl_cache";
/** A section keeps this many entries, or twice the most that one command has used, dropping the longest unused. */
const MIN_CAPACITY = 4096;
/** A few new entries are appended as a line of their own, until there are this many lines. */
const MOST_LINES = 16;
const FEW = 1 / 8;

interface Line {
  readonly peak: number;
  /** The most recently used first. */
  readonly entries: readonly (readonly [string, unknown])[];
}

/** What a section's file holds. */
interface Content {
  readonly peak: number;
  readonly lines: number;
  readonly stored: Map<string, unknown>;
}

interface Section extends Content {
  readonly used: Map<string, unknown>;
  readonly added: Map<string, unknown>;
}

/** `mask` finds secrets: a line that holds one is not written. */
export function openCache(targetPath: string, mask: Mask, memory?: ProjectMemory): ProjectCache {
  const folder = join(targetPath, FOLDER);
  const sections = new Map<string, Section>();
  const pathOf = (name: string): string => join(folder, encodeURIComponent(name));
  const build = typeof WHORL_BUILD === "undefined" ? "source" : WHORL_BUILD;
  const headerOf = (name: string, body: Buffer): string =>
    `whorl cache ${FORMAT} ${build} ${crc32(body, crc32(name))}\t`;

  /** Each line has a header of its own, and one that is damaged discards the file. */
  function read(name: string): Line[] {
    try {
      const bytes = readFileSync(pathOf(name));
      const lines: Line[] = [];
      for (let start = 0, end = bytes.indexOf("\n"); end >= 0; start = end + 1, end = bytes.indexOf("\n", start)) {
        const line = bytes.subarray(start, end);
        const body = line.subarray(line.indexOf("\t") + 1);
        if (line.toString("utf8", 0, line.length - body.length) !== headerOf(name, body)) return [];
        lines.push(JSON.parse(body.toString()));
      }
      return lines;
    } catch {
      return [];
    }
  }

  function contentOf(name: string): Content {
    const known = memory?.get<Content>(pathOf(name));
    if (known) return known;
    const lines = read(name);
    const stored = new Map<string, unknown>();
    for (const { entries } of lines) for (const entry of entries) stored.set(entry[0], entry[1]);
    const content = { peak: lines.at(-1)?.peak ?? 0, lines: lines.length, stored };
    memory?.keep(pathOf(name), content);
    return content;
  }

  function open(name: string): Section {
    const section = sections.get(name) ?? { ...contentOf(name), used: new Map(), added: new Map() };
    sections.set(name, section);
    return section;
  }

  function replace(path: string, line: Buffer): void {
    const draft = `${path}.${crypto.randomUUID()}`;
    mkdirSync(folder, { recursive: true });
    try {
      writeFileSync(draft, line);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  function write(name: string, { peak: formerPeak, lines, stored, used, added }: Section): void {
    const peak = Math.max(formerPeak, used.size);
    const appends = lines < MOST_LINES && added.size < stored.size * FEW;
    const entries = appends
      ? [...added]
      : [...used, ...[...stored].filter(([key]) => !used.has(key))].slice(0, Math.max(MIN_CAPACITY, 2 * peak));
    const text = JSON.stringify({ peak, entries } satisfies Line);
    if (mask(text) !== text) return;
    const body = Buffer.from(text);
    const line = Buffer.concat([Buffer.from(headerOf(name, body)), body, Buffer.from("\n")]);
    try {
      if (appends) appendFileSync(pathOf(name), line);
      else replace(pathOf(name), line);
      if (!appends) stored.clear();
      for (const [key, value] of entries) stored.set(key, value);
      memory?.keep(pathOf(name), { peak, lines: appends ? lines + 1 : 1, stored } satisfies Content);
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
      const { used, added } = open(name);
      used.set(key, value);
      added.set(key, value);
    },
    save() {
      for (const [name, section] of sections) if (section.added.size > 0) write(name, section);
      sections.clear();
    },
  };
}
