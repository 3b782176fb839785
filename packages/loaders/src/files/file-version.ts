// A hash of a file's content. A large file is read again only when the file system says that it was touched.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { type Cache, remember } from "@whorl/core";
import { bytesOf, type DataFile, digestOf } from "./data-file.ts";

const ALWAYS_READ_BYTES = 16 * 2 ** 20;
const RETURN = 13;
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

/** Leaves out a byte-order mark, and takes any line end for `\n`. */
function textDigestOf(source: DataFile): string {
  const digest = createHash("sha1");
  let isFirst = true;
  let afterReturn = false;
  for (const chunk of bytesOf(source)) {
    const skipped =
      isFirst && chunk.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : Number(afterReturn && chunk[0] === 10);
    const bytes = chunk.subarray(skipped);
    if (bytes.includes(RETURN)) digest.update(bytes.toString("latin1").replace(/\r\n?/g, "\n"), "latin1");
    else digest.update(bytes);
    [isFirst, afterReturn] = [false, chunk.at(-1) === RETURN];
  }
  return digest.digest("hex");
}

export function fileVersion(source: DataFile, content: "text" | "bytes", cache: Cache): string {
  const digest = (): string => (content === "text" ? textDigestOf(source) : digestOf(source));
  if (source.size <= ALWAYS_READ_BYTES) return digest();
  const { ino, size, mtimeNs, ctimeNs } = statSync(source.path, { bigint: true });
  return remember(cache, "large files", [source.file, content, ino, size, mtimeNs, ctimeNs].join(" "), digest);
}
