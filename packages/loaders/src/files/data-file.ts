// A data file of the project, read as a stream of text within stated limits.
import { statSync } from "node:fs";
import { chunksOf, messageOf, resolvePath, WhorlError } from "@whorl/core";

const MAX_FILE_BYTES = 64 * 2 ** 30;
/** The limit on one row, and so on one field. */
export const MAX_ROW_BYTES = 16 * 2 ** 20;

export interface DataFile {
  /** Absolute. */
  readonly path: string;
  /** As messages name it. */
  readonly file: string;
  readonly size: number;
}

export function dataFile(projectDir: string, file: string): DataFile {
  const path = resolvePath(projectDir, file);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new WhorlError("NO_SUCH_FILE", `There is no file ${file}`);
  if (stats.size > MAX_FILE_BYTES) {
    throw new WhorlError("FILE_TOO_LARGE", `The file is over the limit of ${MAX_FILE_BYTES / 2 ** 30} GB`, {
      place: { file },
      hint: "Split it, or load it with a script.",
    });
  }
  return { path, file, size: stats.size };
}

export function rowTooLarge(file: string, line: number): WhorlError {
  return new WhorlError("ROW_TOO_LARGE", `A row is over the limit of ${MAX_ROW_BYTES / 2 ** 20} MB`, {
    place: { file, line },
    hint: "Look for a quote that is never closed.",
  });
}

/** Each chunk is valid only until the next is asked for. */
export function* bytesOf({ path, file, size }: DataFile): Generator<Buffer> {
  try {
    yield* chunksOf(path, size);
  } catch (cause) {
    throw new WhorlError("UNREADABLE_FILE", `The file cannot be read: ${messageOf(cause)}`, { place: { file }, cause });
  }
}

export function endsWithLineBreak(source: DataFile): boolean {
  let last: number | undefined;
  for (const bytes of bytesOf(source)) last = bytes.at(-1);
  return last === 10 || last === 13;
}

function notUtf8(source: DataFile): WhorlError {
  const lenient = new TextDecoder();
  let line = 1;
  for (const bytes of bytesOf(source)) {
    const [before = "", after] = lenient.decode(bytes, { stream: true }).split("\uFFFD", 2);
    line += before.split("\n").length - 1;
    if (after !== undefined) break;
  }
  return new WhorlError("NOT_UTF8", "The file is not UTF-8 text", {
    place: { file: source.file, line },
    hint: 'Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").',
  });
}

/** The file's text without a byte-order mark, and with every line end as `\n`. */
export function* textOf(source: DataFile): Generator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (bytes?: Buffer): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw notUtf8(source);
    }
  };
  let afterReturn = false;
  for (const bytes of bytesOf(source)) {
    const text = decode(bytes);
    const fresh = afterReturn && text.startsWith("\n") ? text.slice(1) : text;
    yield fresh.includes("\r") ? fresh.replace(/\r\n?/g, "\n") : fresh;
    afterReturn = text.endsWith("\r");
  }
  decode();
}
