// `--sample`: the window that it names, and the nodes whose inputs it cuts down.

import { badUsage, type Invocation, isEphemeral, type Node, parseMapping, plainYaml } from "@whorl/core";
import { type Position, parsePosition, timeText } from "./position.ts";
import { hasCursor } from "./settings.ts";
import { parseDuration, shift, times } from "./span.ts";
import type { Window } from "./windows.ts";

const FORMS = `Write '3 days', or "{start: 2025-01-01, end: 2025-01-04}". A time is UTC unless it has an offset.`;

function windowBetween(text: string): Window {
  const given = parseMapping(text, "--sample");
  const other = Object.keys(given).find((key) => key !== "start" && key !== "end");
  if (other !== undefined) throw badUsage(`--sample has a start and an end, and no '${other}'.`, FORMS);
  const bound = (key: string): Position => {
    const value = plainYaml(given[key] ?? null);
    if (value === null) throw badUsage(`--sample has no ${key}.`, FORMS);
    const position = parsePosition("timestamp", String(value));
    if (position === undefined) throw badUsage(`The ${key} of --sample must be an ISO time, not '${value}'.`, FORMS);
    return position;
  };
  return { start: bound("start"), end: bound("end") };
}

function windowUpTo(end: Position, text: string): Window {
  const length = parseDuration(text);
  if (!length) throw badUsage(`--sample takes a length of time or a window, not '${text}'.`, FORMS);
  return { start: shift(end, times(length.unit, -length.count)), end };
}

/** The text of `--sample`, with a start and an end in place of a length. `now` is in milliseconds. */
export function fixedSample(text: string, now: number): string {
  const { start, end } = text.trim().startsWith("{") ? windowBetween(text) : windowUpTo(BigInt(now) * 1000n, text);
  if (end <= start) throw badUsage(`--sample '${text}' does not end after it starts.`, FORMS);
  return JSON.stringify({ start: timeText(start), end: timeText(end) });
}

function readsTimedInput(node: Node, nodes: ReadonlyMap<string, Node>): boolean {
  return node.depends_on.nodes.some((id) => {
    const parent = nodes.get(id);
    return parent && (Boolean(parent.config.event_time) || (isEphemeral(parent) && readsTimedInput(parent, nodes)));
  });
}

/** Undefined for a node that reads just what it would without the flag. A microbatch model runs only the sample's batches. */
export function sampleOf(node: Node, nodes: ReadonlyMap<string, Node>, { sample }: Invocation): Window | undefined {
  if (sample === undefined || (node.resource_type !== "model" && node.resource_type !== "snapshot")) return undefined;
  const isMicrobatch = hasCursor(node) && node.config.incremental_strategy === "microbatch";
  return isMicrobatch || readsTimedInput(node, nodes) ? windowBetween(sample) : undefined;
}
