// A phrase, with a link for each item that it names.
import { type ComponentChild, h, type JSX } from "preact";
import { itemHref } from "../route.ts";
import type { Phrase } from "../wording.ts";

function drawn(part: Phrase[number]): ComponentChild {
  if (typeof part === "string") return part;
  return "command" in part ? <code>{part.command}</code> : <a href={itemHref(part)}>{part.name}</a>;
}

export function Words({ phrase }: { readonly phrase: Phrase }): JSX.Element {
  return h("span", null, ...phrase.map(drawn));
}
