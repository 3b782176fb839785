// A model's cursor config, checked. dbt's `microbatch` is read into the same settings.
import { isObject, type Json, type Node, nodeFault, type WhorlError } from "@whorl/core";
import { type CursorType, type Position, parseInteger, parsePosition } from "./position.ts";
import { type CursorSpan, GRAINS, ONE_DAY, parseDuration, roughLength, steps, times } from "./span.ts";

export interface CursorSettings {
  readonly column: string;
  readonly type: CursorType;
  readonly grain: CursorSpan;
  /** The cursor's column in each input that whorl filters, by the input's name. Absent leaves whorl to find them. */
  readonly inputs?: Readonly<Record<string, string>>;
  readonly start?: Position;
  readonly lookback: CursorSpan;
  /** Without it, a window is one batch. */
  readonly batchSize?: CursorSpan;
  /** How far back an edit replays. */
  readonly replay: "forward" | "full" | CursorSpan;
  readonly microbatch: boolean;
}

const MICROBATCH_SIZES = ["hour", "day", "month", "year"];
const NONE = steps(0n);

function isSet(value: Json | undefined): value is NonNullable<Json> {
  return value !== undefined && value !== null;
}

export function hasCursor({ resource_type, config, whorl }: Node): boolean {
  if (resource_type !== "model" || config.materialized !== "incremental") return false;
  return isSet(config.cursor) || (config.incremental_strategy === "microbatch" && !whorl.isUnbatched);
}

export function idleCursorConfig(node: Node): string[] {
  const isIdle = node.resource_type === "model" && isSet(node.config.cursor) && !hasCursor(node);
  return isIdle ? [`${node.name} has a cursor, which is ignored unless it is materialized as incremental.`] : [];
}

function badConfig(node: Node, key: string, expected: string): WhorlError {
  const value = node.config[key];
  const fault = isSet(value) ? `has ${key} ${JSON.stringify(value)}` : `has no ${key}`;
  return nodeFault(node, "BAD_CURSOR", `model ${node.name} ${fault}`, `Set it to ${expected}.`);
}

function columnOf(node: Node, key: string): string {
  const value = node.config[key];
  if (typeof value !== "string" || value.trim() === "") throw badConfig(node, key, "the name of one column");
  return value;
}

function startOf(node: Node, key: string, type: CursorType): Position {
  const value = node.config[key];
  const rounded = typeof value === "number" && !Number.isSafeInteger(value);
  const start = rounded ? undefined : parsePosition(type, String(value));
  if (start !== undefined) return start;
  throw badConfig(
    node,
    key,
    type === "integer" ? "an integer, in quotes if it has over 15 digits" : "an ISO time, such as '2025-01-31'",
  );
}

/** A bare number counts grains. */
function spanOf(node: Node, key: string, type: CursorType, grain: CursorSpan, others: string = ""): CursorSpan {
  const text = String(node.config[key]);
  const count = parseInteger(text);
  if (count !== undefined && count >= 0n) return type === "integer" ? steps(count) : times(grain, Number(count));
  const duration = type === "timestamp" ? parseDuration(text) : undefined;
  if (duration) return times(duration.unit, duration.count);
  throw badConfig(
    node,
    key,
    others + (type === "integer" ? "a count, such as 1000" : "a length, such as '6h', '2d' or '1mo'"),
  );
}

function replayOf(node: Node, type: CursorType, grain: CursorSpan): CursorSettings["replay"] {
  const word = String(node.config.replay_on_change ?? "forward").toLowerCase();
  if (word === "forward" || word === "full") return word;
  return spanOf(node, "replay_on_change", type, grain, "'forward', 'full' or ");
}

/** By default a day, or the unit of the batches where that is finer. */
function grainOf(node: Node): CursorSpan {
  const { cursor_grain: grain, batch_size: size } = node.config;
  if (!isSet(grain)) {
    const unit = parseDuration(String(size))?.unit;
    return unit && roughLength(unit) < ONE_DAY.steps ? unit : ONE_DAY;
  }
  const duration = parseDuration(String(grain));
  if (duration?.count !== 1) throw badConfig(node, "cursor_grain", `one of ${GRAINS.join(", ")}`);
  return duration.unit;
}

function inputsOf(node: Node): CursorSettings["inputs"] {
  const { cursor_inputs: inputs } = node.config;
  if (!isSet(inputs)) return undefined;
  if (isObject(inputs) && Object.values(inputs).every((column) => typeof column === "string")) {
    return inputs as Readonly<Record<string, string>>;
  }
  throw badConfig(node, "cursor_inputs", "each input's name and its column: {'stg_events': 'seen_at'}");
}

function microbatchSettings(node: Node): CursorSettings {
  const size = String(node.config.batch_size).toLowerCase();
  const grain = MICROBATCH_SIZES.includes(size) ? parseDuration(size)?.unit : undefined;
  if (!grain) throw badConfig(node, "batch_size", `one of ${MICROBATCH_SIZES.join(", ")}`);
  return {
    column: columnOf(node, "event_time"),
    type: "timestamp",
    grain,
    start: startOf(node, "begin", "timestamp"),
    lookback: isSet(node.config.lookback) ? spanOf(node, "lookback", "timestamp", grain) : grain,
    batchSize: grain,
    replay: replayOf(node, "timestamp", grain),
    microbatch: true,
  };
}

/** For a node that `hasCursor`. */
export function cursorSettings(node: Node): CursorSettings {
  const { config } = node;
  if (config.incremental_strategy === "microbatch") return microbatchSettings(node);
  const type = String(config.cursor_type ?? "timestamp").toLowerCase();
  if (type !== "timestamp" && type !== "integer") throw badConfig(node, "cursor_type", "timestamp or integer");
  const grain = type === "integer" ? steps(1n) : grainOf(node);
  const batchSize = isSet(config.batch_size) ? spanOf(node, "batch_size", type, grain) : undefined;
  if (batchSize && roughLength(batchSize) === 0n) throw badConfig(node, "batch_size", "more than nothing");
  return {
    column: columnOf(node, "cursor"),
    type,
    grain,
    inputs: inputsOf(node),
    start: isSet(config.cursor_start) ? startOf(node, "cursor_start", type) : undefined,
    // Every model's config holds dbt's default lookback, which is for microbatch alone.
    lookback: isSet(node.unrendered_config.lookback) ? spanOf(node, "lookback", type, grain) : NONE,
    batchSize,
    replay: replayOf(node, type, grain),
    microbatch: false,
  };
}
