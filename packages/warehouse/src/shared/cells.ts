// Drivers' values as cells.

/** A `number` while that is exact. */
export function integerCell(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** A timestamp with an offset, in UTC. The fraction is kept, which `Date` would cut. */
export function utcCell(text: string): string {
  const [, seconds, fraction = "", offset = ""] = /^(\d{4}-\S+ [\d:]+)(\.\d+)?\s*([+-][\d:]+)$/.exec(text) ?? [];
  if (!seconds) return text;
  const [hours = 0, minutes = 0, rest = 0] = offset.slice(1).split(":").map(Number);
  const shift = (offset.startsWith("-") ? -1000 : 1000) * (hours * 3600 + minutes * 60 + rest);
  const utc = new Date(Date.parse(`${seconds.replace(" ", "T")}Z`) - shift).toISOString();
  return `${utc.slice(0, 19).replace("T", " ")}${fraction}+00:00`;
}
