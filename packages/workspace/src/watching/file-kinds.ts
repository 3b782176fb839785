// What a file's name says about it, for a watch.
import { basename } from "node:path";
import { withoutJinjaSuffix } from "@whorl/core";

/** What a parse may read in a project's folders. */
export function isProjectFile(path: string): boolean {
  return /\.(?:sql|py|js|csv|ya?ml|md)$/i.test(withoutJinjaSuffix(path)) && !/^[.#~]/.test(basename(path));
}

export function isScriptFile(path: string): boolean {
  return /\.(?:[cm]?[jt]s|py)$/i.test(path);
}

/** Code is small, and saved at once. Any other file is data, which may arrive in pieces, or be written by a build. */
export function isCodeFile(path: string): boolean {
  return /\.(?:sql|ya?ml|md|dbtignore|env)$/i.test(withoutJinjaSuffix(path)) || isScriptFile(path);
}

/** Closing a database's file would free this process's locks on it, so only files of known kinds are ever opened. */
export function isSafeToRead(path: string): boolean {
  return isCodeFile(path) || /\.(?:[ct]sv|txt|(?:nd)?json|jsonl|parquet|avro|xlsx?|gz|zst)$/i.test(path);
}

/** The swap, backup, lock and half-written files of editors, spreadsheets and downloads. */
export function isScratchFile(path: string): boolean {
  return /^[.#~]|^4913$|[~#]$|___jb_\w+___$|\.(?:sw[a-px]|bak|orig|part|crdownload|crswap|tmp[.\w]*)$/i.test(
    basename(path),
  );
}

/** A folder of another tool's, which can hold thousands of files. */
export function isForeignFolder(path: string): boolean {
  return /^(?:\.git|\.hg|\.svn|\.venv|node_modules|site-packages|__pycache__)$/.test(basename(path));
}
