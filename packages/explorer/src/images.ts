// The pictures that descriptions show, as data URLs, so that the page needs no other file.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { isWithin } from "@whorl/core";

const MAX_BYTES = 5 * 2 ** 20;
const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".svg": "image/svg+xml",
};

function dataUrl(projectDir: string, written: string): string | undefined {
  const type = MEDIA_TYPES[extname(written).toLowerCase()];
  try {
    const path = realpathSync(join(projectDir, decodeURI(written)));
    if (!type || !isWithin(path, realpathSync(projectDir)) || statSync(path).size > MAX_BYTES) return undefined;
    return `data:${type};base64,${readFileSync(path, "base64")}`;
  } catch {
    // The page shows the picture's text instead.
    return undefined;
  }
}

/** Only files of the project are read, by their path from its root. */
export function embedImages(projectDir: string, descriptions: readonly string[]): Record<string, string> {
  const paths = descriptions.flatMap((text) => [...text.matchAll(/!\[[^[\]]*\]\(([^\s()]+)/g)].map(([, path]) => path));
  return Object.fromEntries(
    [...new Set(paths)].flatMap((path = "") => {
      const url = dataUrl(projectDir, path);
      return url ? [[path, url]] : [];
    }),
  );
}
