// `--add-package`: the text of a packages file with one more entry, its comments kept.

import { type JsonObject, WhorlError } from "@whorl/core";
import { type Document, isMap, isSeq, parseDocument } from "yaml";
import type { Addition } from "./context.ts";
import { KINDS } from "./requirement.ts";

/** The new entry replaces any for a package of the same name, from whatever source. */
export function withPackage(text: string, addition: Addition): string {
  const { address, entry } = entryFor(addition);
  const document: Document = parseDocument(text, { version: "1.1", uniqueKeys: false });
  const list = document.get("packages");
  if (isSeq(list) && list.items.length > 0) {
    const same = (item: unknown): boolean =>
      isMap(item) && KINDS.some((kind) => item.has(kind) && shortName(String(item.get(kind))) === shortName(address));
    list.items = [...list.items.filter((item) => !same(item)), document.createNode(entry)];
  } else if (isMap(document.contents)) document.set("packages", document.createNode([entry]));
  else document.contents = document.createNode({ packages: [entry] });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function entryFor({ package: text, source }: Addition): { address: string; entry: JsonObject } {
  if (source === "local") return { address: text, entry: { local: text } };
  // The `@` of git@host:path or https://user@host/path comes before the repository's path; a version's comes after.
  const [, address, version] = /^(.*[^/]\/[^/].*|[^:]+:[^/].*|[^:@]+)@([^@:]+)$/.exec(text) ?? [];
  if (!address || !version) {
    throw new WhorlError("INVALID_PACKAGES", `--add-package needs a ${source === "git" ? "revision" : "version"}.`, {
      hint: "Put it after an @, as in dbt-labs/dbt_utils@1.3.0.",
    });
  }
  if (source === "git") return { address, entry: { git: address, revision: version } };
  const bounds = version.split(",").map((bound) => bound.trim());
  return { address, entry: { package: address, version: bounds.length > 1 ? bounds : version } };
}

function shortName(address: string): string {
  const path = address.replace(/(\.git|\/+)$/, "");
  return path.slice(path.lastIndexOf("/") + 1).replaceAll("-", "_");
}
