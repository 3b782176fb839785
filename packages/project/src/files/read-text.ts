// A project's text files, read so that a byte-order mark or Windows line ends change nothing.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { messageOf, WhorlError } from "@whorl/core";

/** The file as saved. `file` is its name in messages. */
export function readSaved(path: string, file: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (cause) {
    throw new WhorlError("UNREADABLE_FILE", `Cannot read this file: ${messageOf(cause)}`, { place: { file }, cause });
  }
}

export function cleanText(saved: string): string {
  const text = saved.startsWith("\uFEFF") ? saved.slice(1) : saved;
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Refuses a file in another encoding, whose text would be misread. */
export function readText(path: string, file: string, saved: string = readSaved(path, file)): string {
  const suspect = saved.indexOf("\uFFFD");
  if (suspect >= 0 && !isUtf8(readFileSync(path))) {
    const place = { file, line: lineAt(saved, suspect) };
    throw new WhorlError("BAD_ENCODING", "This file is not UTF-8 text", { place, hint: "Save it as UTF-8." });
  }
  return cleanText(saved);
}

/** The line, from 1, that holds this offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
