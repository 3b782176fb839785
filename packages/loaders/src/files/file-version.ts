// A hash of a file's content. A large file is read again only when the file system says that it was touched.
import { statSync } from "node:fs";
import { type Cache, remember, sha1Of } from "@whorl/core";
import { bytesOf, type DataFile } from "./data-file.ts";

const ALWAYS_READ_BYTES = 16 * 2 ** 20;
const RETURN = 13;
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

/** The bytes without a byte-order mark, and with every line end as `\n`. */
function* normalizedBytesOf(source: DataFile): Generator<Buffer> {
  let isFirst = true;
  let afterReturn = false;
  for (const chunk of bytesOf(source)) {
    const skipped =
      isFirst && chunk.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : Number(afterReturn && chunk[0] === 10);
    const bytes = chunk.subarray(skipped);
    yield bytes.includes(RETURN) ? Buffer.from(bytes.toString("latin1").replace(/\r\n?/g, "\n"), "latin1") : bytes;
    [isFirst, afterReturn] = [false, chunk.at(-1) === RETURN];
  }
}

export function fileVersion(source: DataFile, content: "text" | "bytes", cache: Cache): string {
  const digest = (): string => sha1Of(content === "text" ? normalizedBytesOf(source) : bytesOf(source));
  if (source.size <= ALWAYS_READ_BYTES) return digest();
  const { ino, size, mtimeNs, ctimeNs } = statSync(source.path, { bigint: true });
  return remember(cache, "large files", [source.file, content, ino, size, mtimeNs, ctimeNs].join(" "), digest);
}
