// The local files that a query names outright.
import { unquote } from "../text/tokenize.ts";
import type { Tokens } from "../text/tokens.ts";

const REMOTE = /^\w{2,}:/;
/** Such a file has no log or index beside it that could hold rows too. */
const SELF_CONTAINED = /\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx)(\.(gz|zst))?$/i;

/** For a table that is a file's name. */
export function pathAt(tokens: Tokens, at: number): string[] | undefined {
  const path = tokens.part(at).text;
  return SELF_CONTAINED.test(path) && !REMOTE.test(path) ? [path] : undefined;
}

/** The first argument of the call whose bracket is at `open`, if it is one local path or a list of them, and nothing more. */
export function pathsInCall(tokens: Tokens, open: number): string[] | undefined {
  const end = tokens.skip(open + 1);
  const items = tokens.key(open + 1) === "[" ? tokens.list.slice(open + 2, end - 1) : tokens.list.slice(open + 1, end);
  const strings = items.filter((_, at) => at % 2 === 0);
  const isPlain = items.every(({ kind, key }, at) => (at % 2 === 0 ? kind === "string" : key === ","));
  if (!isPlain || strings.length === 0 || ![",", ")"].includes(tokens.key(end))) return undefined;
  const paths = strings.map(unquote);
  return paths.some((path) => REMOTE.test(path)) ? undefined : paths;
}
