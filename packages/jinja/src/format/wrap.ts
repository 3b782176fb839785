// Fills lines to a width, breaking where Python's `textwrap` does.

import { fail } from "../error.ts";

interface WrapStyle {
  readonly width: number;
  /** Whether to cut a word that is longer than a line. */
  readonly breakWords: boolean;
  readonly atHyphens: boolean;
}

const SPACES = /([ \t]+)/;
const SPACES_OR_HYPHEN = /([ \t]+|(?<=[\w!"'&.,?])-{2,}(?=\w))|(?<=\p{L}-?\p{L}-)(?=\p{L}-?\p{L})/u;

/** Always gives at least one line. */
export function wrapLine(text: string, { width, breakWords, atHyphens }: WrapStyle): string[] {
  if (width < 1) fail("the width to wrap to must be at least 1");
  const pending = text
    .split(atHyphens ? SPACES_OR_HYPHEN : SPACES)
    .filter(Boolean)
    .reverse();
  const lines: string[] = [];
  while (pending.length > 0) {
    if (lines.length > 0 && pending.at(-1)?.trim() === "") pending.pop();
    const taken: string[] = [];
    let room = width;
    for (let next = pending.at(-1); next !== undefined && next.length <= room; next = pending.at(-1)) {
      taken.push(next);
      room -= next.length;
      pending.pop();
    }
    const long = pending.at(-1) ?? "";
    if (long.length > width && breakWords) {
      const cut = (atHyphens && /^-*[^-].*-/.exec(long.slice(0, room))?.[0].length) || room;
      taken.push(long.slice(0, cut));
      pending[pending.length - 1] = long.slice(cut);
    } else if (long.length > width && taken.length === 0) taken.push(pending.pop() as string);
    if (taken.at(-1)?.trim() === "") taken.pop();
    if (taken.length > 0) lines.push(taken.join(""));
  }
  return lines.length > 0 ? lines : [""];
}
