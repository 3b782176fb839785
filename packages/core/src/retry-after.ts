// HTTP's `Retry-After` header, by which a busy server says when to ask again.

const LONGEST_PAUSE_MS = 60_000;

/**
 * The header holds seconds or a date. `leastMs` is the caller's own pause, which also stands where there is no header.
 * A server that asks for more than `mostMs` is asked again after that long.
 */
export function pauseBeforeRetry(
  retryAfter: string | null | undefined,
  leastMs: number,
  mostMs: number = LONGEST_PAUSE_MS,
): number {
  const text = retryAfter?.trim() ?? "";
  // An HTTP date is in GMT, although one of its forms does not say so.
  const asked = /^[\d.]+$/.test(text)
    ? Number(text) * 1000
    : Date.parse(`${text.replace(/ GMT$/, "")} GMT`) - Date.now();
  return Math.min(mostMs, Math.max(leastMs, asked || 0));
}
