// Points on a cursor, read from text and written as text. No function here knows the host's time zone.

export type CursorType = "timestamp" | "integer";

/** An integer cursor's value, or a time as microseconds since 1970 in UTC. */
export type Position = bigint;

const TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?(?::(\d\d))?)?)?$/i;

/** Where times end: every one that can be read is before it. */
export const END_OF_TIME: Position = 253_402_300_800_000_000n;

export function floorDivide(value: bigint, by: bigint): bigint {
  return value / by - (value % by < 0n ? 1n : 0n);
}

/** An ISO date or time, which is UTC unless it has an offset. Undefined for anything else, such as 30 February. */
function parseTime(text: string): Position | undefined {
  const match = TIME.exec(text.trim());
  if (!match) return undefined;
  const [, date, hour = "00", minute = "00", second = "00", fraction = "", sign, ...offset] = match;
  const local = `${date}T${hour}:${minute}:${second}`;
  const milliseconds = Date.parse(`${local}Z`);
  if (Number.isNaN(milliseconds) || !new Date(milliseconds).toISOString().startsWith(local)) return undefined;
  const [hours = 0, minutes = 0, seconds = 0] = offset.map((part) => Number(part ?? 0));
  if (hours > 23 || minutes > 59) return undefined;
  const east = (sign === "-" ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  return BigInt(milliseconds - east * 1000) * 1000n + BigInt(fraction.padEnd(6, "0").slice(0, 6));
}

export function parseInteger(text: string): Position | undefined {
  const digits = /^\s*([+-]?\d+)(?:\.0*)?\s*$/.exec(text)?.[1];
  return digits === undefined ? undefined : BigInt(digits);
}

export function parsePosition(type: CursorType, text: string): Position | undefined {
  return type === "integer" ? parseInteger(text) : parseTime(text);
}

export function dateOf(time: Position): Date {
  return new Date(Number(floorDivide(time, 1000n)));
}

/** `2025-01-02 03:04:05`, with a fraction where there is one. */
export function timeText(time: Position): string {
  const fraction = time - floorDivide(time, 1_000_000n) * 1_000_000n;
  const whole = dateOf(time).toISOString().slice(0, -5).replace("T", " ").replace(/^\+0/, "");
  return fraction === 0n ? whole : `${whole}.${String(fraction).padStart(6, "0").replace(/0+$/, "")}`;
}

/** As a user would type it: a midnight is its date. */
export function positionText(type: CursorType, position: Position): string {
  return type === "integer" ? String(position) : timeText(position).replace(/ 00:00:00$/, "");
}
