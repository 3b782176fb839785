// Filters for HTML, URLs and JSON. They give plain strings: nothing is escaped automatically, so none is marked safe.

import { fail } from "../error.ts";
import { method, type PyMethod, type PyMethods } from "../methods/method.ts";
import { truthy } from "../values/compare.ts";
import { entriesFromArguments, entriesOf } from "../values/dict.ts";
import { own } from "../values/function.ts";
import { isIterable, iterate } from "../values/iteration.ts";
import { dumpJson } from "../values/json.ts";
import { expectInt } from "../values/number.ts";
import { NO_KWARGS, Undefined, type Value } from "../values/object.ts";
import { repr, str } from "../values/text.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&#34;",
  "'": "&#39;",
};
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };
const WEB_ADDRESS =
  /^(?:(?:https?:\/\/|www\.)[\w%.-]+|(?:[\w%-]{2,63}\.)+(?:com|net|int|edu|gov|org|info|mil))(?::\d{1,5})?(?:[/?#]\S*)?$/i;
const MAIL_ADDRESS = /^(?:mailto:)?([^@:\s]+@\w[\w.-]*\.\w+)$/;

function escapeHtml(value: Value): string {
  return str(value).replace(/[&<>"']/g, (char) => ESCAPES[char] ?? char);
}

function stripTags(value: Value): string {
  const text = str(value)
    .replace(/<!--.*?-->|<[^<>]*>/gs, "")
    .replace(/\s+/g, " ")
    .trim();
  return text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(\w+));/gi, (whole, code: string | undefined, name: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (own(ENTITIES, name) ?? whole),
  );
}

function percentEncode(value: Value): string {
  return encodeURIComponent(str(value)).replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function urlEncode(value: Value): string {
  if (typeof value === "string" || !isIterable(value)) return percentEncode(value).replaceAll("%2F", "/");
  const pairs = entriesFromArguments([value], NO_KWARGS).map((pair) => pair.map(percentEncode).join("="));
  return pairs.join("&").replaceAll("%20", "+");
}

function xmlAttributes(value: Value, leadingSpace: Value = true): string {
  const text = (entriesOf(value) ?? fail("xmlattr needs a mapping"))
    .filter(([, item]) => item !== null && !(item instanceof Undefined))
    .map(([key, item]) =>
      /[\s/>=]/.test(str(key))
        ? fail(`${repr(key)} cannot name an attribute`)
        : `${escapeHtml(key)}="${escapeHtml(item)}"`,
    )
    .join(" ");
  return text && truthy(leadingSpace) ? ` ${text}` : text;
}

const urlize: PyMethod<Value> = method(
  ["trim_url_limit?", "nofollow?", "target?", "rel?", "extra_schemes?"],
  (value, limit = null, noFollow = false, target, rel, schemes) => {
    const relations = new Set([...str(rel ?? "").split(/\s+/), truthy(noFollow) ? "nofollow" : "", "noopener"]);
    const attributes = linkAttributes([...relations].filter(Boolean).sort().join(" "), target);
    const link = (word: string): string => {
      const mail = MAIL_ADDRESS.exec(word)?.[1];
      if (WEB_ADDRESS.test(word)) {
        const shown = limit !== null && word.length > expectInt(limit) ? `${word.slice(0, expectInt(limit))}...` : word;
        return `<a href="${/^https?:/i.test(word) ? "" : "https://"}${word}"${attributes}>${shown}</a>`;
      }
      if (mail) return `<a href="mailto:${mail}">${mail}</a>`;
      const known = iterate(schemes ?? []).some((scheme) => word !== scheme && word.startsWith(str(scheme)));
      return known ? `<a href="${word}"${attributes}>${word}</a>` : word;
    };
    return escapeHtml(value).replace(/\S+/g, (word) => {
      const [, before = "", middle = "", after = ""] = /^((?:\(|&lt;)*)(.*?)((?:[).,]|&gt;){0,9})$/.exec(word) ?? [];
      return before + link(middle) + after;
    });
  },
);

function linkAttributes(rel: string, target: Value = null): string {
  return ` rel="${escapeHtml(rel)}"${truthy(target) ? ` target="${escapeHtml(target)}"` : ""}`;
}

export const MARKUP_FILTERS: PyMethods<Value> = {
  escape: method([], escapeHtml),
  e: method([], escapeHtml),
  forceescape: method([], escapeHtml),
  safe: method([], (value) => str(value)),
  striptags: method([], stripTags),
  urlencode: method([], urlEncode),
  urlize,
  xmlattr: method(["autospace?"], xmlAttributes),
  tojson: method(["indent?"], (value, indent = null) =>
    dumpJson(value, { sortKeys: true, indent: indent === null ? undefined : expectInt(indent) }).replace(
      /[<>&']/g,
      (char) => `\\u00${char.charCodeAt(0).toString(16)}`,
    ),
  ),
};
