// HTTP's `Retry-After` header, by which a busy server says when to ask again.

/** A server that asks for more is asked again after this long. */
const LONGEST_PAUSE_MS = 60_000;

/** The header holds seconds or a date. `leastMs` is the caller's own pause, which also stands where there is no header. */
export function pauseBeforeRetry(retryAfter: string | null | undefined, leastMs: number): number {
  const text = retryAfter?.trim() ?? "";
  // An HTTP date is in GMT, although one of its forms does not say so.
  const asked = /^[\d.]+$/.test(text)
    ? Number(text) * 1000
    : Date.parse(`${text.replace(/ GMT$/, "")} GMT`) - Date.now();
  return Math.min(LONGEST_PAUSE_MS, Math.max(leastMs, asked || 0));
}
