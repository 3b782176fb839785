// A seed's data version. Line ends, a byte-order mark, needless quotes and blank lines that are no rows are no part of it.
import { createHash } from "node:crypto";
import { type Cache, canonicalJson, type Hash, type SeedNode, sha1Of } from "@whorl/core";
import { openCsv } from "../files/csv-table.ts";
import { bytesOf, dataFile } from "../files/data-file.ts";
import { SingleQuotes } from "./single-quotes.ts";

/** Raised whenever the same file and config would load differently. */
const READER_VERSION = 1;

interface VersionOptions {
  readonly projectDir: string;
  readonly hash: Hash;
  readonly cache: Cache;
}

/** A hash of the header, the rows in order and the config that types them. A file seen before is not parsed. */
export async function seedVersion(node: SeedNode, { projectDir, hash, cache }: VersionOptions): Promise<string> {
  const { column_types: types, quote_columns: quote, fast, delimiter } = node.config;
  const settings = canonicalJson([READER_VERSION, types ?? {}, quote, fast]);
  const source = dataFile(projectDir, node.whorl.file);
  const key = hash(canonicalJson([sha1Of(bytesOf(source)), settings, delimiter]));
  const known = cache.get<string>("seeds", key);
  if (known !== undefined) return known;

  const table = await openCsv(source, String(delimiter ?? ","), () => {});
  const rows = createHash("sha1");
  const quotes = new SingleQuotes(source);
  for await (const batch of table.rows()) {
    rows.update(batch.map(({ cells }) => JSON.stringify(cells)).join(""));
    for (const { cells, line } of batch) quotes.see(cells, line);
  }
  const version = hash(canonicalJson([settings, table.delimiter, table.names, quotes.areUsed(), rows.digest("hex")]));
  cache.set("seeds", key, version);
  return version;
}
