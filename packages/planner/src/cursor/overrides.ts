// The flags that ask for a backfill, as half-open bounds.
import { badUsage, type CursorOptions, isObject, type Node } from "@whorl/core";
import { type CursorType, type Position, parsePosition } from "./position.ts";
import { type CursorSettings, cursorSettings, hasCursor, idleCursorConfig } from "./settings.ts";
import { ceilTo, floorTo, ONE_DAY } from "./span.ts";

export interface Override {
  readonly type: CursorType;
  /** The flags that were given, for messages. */
  readonly flags: string;
  readonly start?: Position;
  readonly end?: Position;
}

type Flag = readonly [name: string, text: string | undefined];

function read(type: CursorType, [name, text]: Flag): Position | undefined {
  if (text === undefined) return undefined;
  const position = parsePosition(type, text);
  if (type === "timestamp" && position === undefined) {
    throw badUsage(
      `${name} takes an ISO time, not '${text}'.`,
      "Write 2025-01-31, or 2025-01-31T06:00:00. It is UTC unless it has an offset.",
    );
  }
  if (position === undefined || BigInt.asIntN(64, position) !== position) {
    throw badUsage(`${name} takes a 64-bit integer, not '${text}'.`);
  }
  return position;
}

function pair(type: CursorType, from: Flag, to: Flag, inclusive: boolean): Override[] {
  const [start, last] = [read(type, from), read(type, to)];
  if (start === undefined && last === undefined) return [];
  const isDate = type === "timestamp" && to[1]?.trim().length === 10;
  const end = last === undefined || !inclusive ? last : last + (isDate ? ONE_DAY.steps : 1n);
  if (start !== undefined && end !== undefined && end <= start) {
    throw badUsage(`${to.join(" ")} is ${inclusive ? "before" : "not after"} ${from.join(" ")}.`);
  }
  const given = [from, to].filter(([, text]) => text !== undefined);
  return [{ type, flags: given.map(([name]) => name).join(" and "), start, end }];
}

/** At most one for each type of cursor. Throws for a bound that cannot be read, or an end before its start. */
export function overridesOf(options: CursorOptions): Override[] {
  const { startCursorTs, endCursorTs, eventTimeStart, eventTimeEnd, startCursorInt, endCursorInt } = options;
  const times = [
    ...pair("timestamp", ["--start-cursor-ts", startCursorTs], ["--end-cursor-ts", endCursorTs], true),
    ...pair("timestamp", ["--event-time-start", eventTimeStart], ["--event-time-end", eventTimeEnd], false),
  ];
  if (times.length > 1) throw badUsage(`${times.map(({ flags }) => flags).join(" cannot be used with ")}.`);
  const integers = pair("integer", ["--start-cursor-int", startCursorInt], ["--end-cursor-int", endCursorInt], true);
  return [...times, ...integers];
}

/** The override for this model, widened to whole grains: part of a day cannot replace that day's total. */
export function overrideFor({ type, grain }: CursorSettings, options: CursorOptions): Override | undefined {
  const override = overridesOf(options).find((each) => each.type === type);
  if (!override) return undefined;
  const { start, end } = override;
  return {
    ...override,
    start: start === undefined ? undefined : floorTo(grain, start),
    end: end === undefined ? undefined : ceilTo(grain, end),
  };
}

export function isBackfill(node: Node, options: CursorOptions): boolean {
  return hasCursor(node) && overrideFor(cursorSettings(node), options) !== undefined;
}

/** Checks the flags and the selected models' cursors before anything runs. Gives a warning for each override that no model takes, and for config without effect. */
export function checkCursors(selected: readonly Node[], options: CursorOptions): string[] {
  const overrides = overridesOf(options);
  const types = new Set(selected.filter(hasCursor).map((node) => cursorSettings(node).type));
  const idle = selected.flatMap(idleCursorConfig);
  // A loader is handed the bounds, of either type.
  if (selected.some((node) => node.resource_type === "source" && isObject(node.config.load) && node.config.load.script))
    return idle;
  const unused = overrides
    .filter(({ type }) => !types.has(type))
    .map(
      ({ flags, type }) =>
        `No selected model has ${type === "integer" ? "an" : "a"} ${type} cursor, so ${flags} changed nothing.`,
    );
  return [...idle, ...unused];
}
