// Breaks a line that is too long for the terminal between its words, where the terminal would break it inside one.
import { stripVTControlCharacters } from "node:util";

/** A command for pasting stands by itself, or after a label, and runs to the end of the line. No column or full stop follows. */
const COMMAND = /(?:^\s*| {2}|: )whorl [a-z](?![^'"]* {2}|.*[^ .]\.$)/;
/** Each with the spaces before it. A shell's word may hold quoted spaces, and a command within a sentence stays whole. */
const SHELL_WORDS = / *(?:'[^']*'|"[^"]*"|\\.|[^ ])+/g;
const WORDS = / *(?:'whorl [^']*'|`whorl [^`]*`|[^ ])+/g;
/** Two spaces or more separate the columns of a line. */
const CELLS = / *[^ ]+(?: [^ ]+)*/g;
const LEAST_ROOM = 24;
const DEEPEST_INDENT = 40;
const CONTINUATION = " \\";

function widthOf(text: string): number {
  return stripVTControlCharacters(text).length;
}

/** Later lines start under the last of the line's columns that leaves them enough room. */
function indentOf(line: string, width: number): number {
  const plain = stripVTControlCharacters(line);
  const columns = [...plain.matchAll(/ {2,}/g)].map((gap) => gap.index + gap[0].length);
  return columns.findLast((column) => column <= Math.min(width - LEAST_ROOM, DEEPEST_INDENT)) ?? 2;
}

/** What is not to be broken: a column's text, such as a reason, if it fits in `room`; or else each of its words. */
function piecesOf(prose: string, room: number, width: number): string[] {
  return (prose.match(CELLS) ?? []).flatMap((cell) => {
    if (widthOf(cell.trimStart()) <= room) return cell;
    return (cell.match(WORDS) ?? []).flatMap((word) => (widthOf(word) > width ? (word.match(/ *[^ ]+/g) ?? []) : word));
  });
}

function wrapLine(line: string, width: number): string {
  if (widthOf(line) <= width || /^\s*\|/.test(line)) return line;
  const found = COMMAND.exec(line);
  // Windows' shells have no common way to continue a line.
  if (found && process.platform === "win32") return line;
  const start = found ? line.indexOf("whorl ", found.index) : line.length;
  const prose = line.slice(0, start).trimEnd();
  const indent = indentOf(line, width);
  const inProse = piecesOf(prose, width - indent, width);
  const words = [...inProse, ...(line.slice(prose.length).match(SHELL_WORDS) ?? [])];
  const lines: string[] = [];
  let current = "";
  for (const [at, word] of words.entries()) {
    const isContinued = at >= inProse.length && at < words.length - 1;
    const room = width - (isContinued ? CONTINUATION.length : 0);
    if (current !== "" && widthOf(current + word) <= room) {
      current += word;
      continue;
    }
    if (current !== "") lines.push(at > inProse.length ? current + CONTINUATION : current);
    const bare = word.trimStart();
    // A long word gives up its indent before it is broken.
    const spaces = Math.min(at === 0 ? word.length - bare.length : indent, room - widthOf(bare));
    current = " ".repeat(Math.max(spaces, 0)) + bare;
  }
  return [...lines, current].join("\n");
}

/** A table's rows are left as they are. A command gets backslashes, so that it can still be pasted. */
export function wrapped(text: string, width: number): string {
  return text.replace(/.+/g, (line) => wrapLine(line, width));
}
