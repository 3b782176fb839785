// A browser sees stg_orders_by_month as one word, and breaks it at any letter. Here it may break after a `_`, `.` or `/`.
// It would also break --force after its dashes, which here it may not.
import { type ComponentChild, h, options } from "preact";

/** A long name, or a flag. A shorter name fits any column, and is left whole. */
const WORD = /(\S{25,}|--\w[\w-]*)/;
const FLAG = /^--[\w-]{1,22}$/;
/** Elements that hold a page's own text. A drawing's are not among them. */
const TEXT = new Set("h1 h2 h3 h4 p a span small strong em code samp li dt dd th td summary".split(" "));

export function withWordBreaks(name: string): ComponentChild[] {
  return name.split(/(?<=[_./])(?![_./\d])/).flatMap((word, at) => (at === 0 ? [word] : [h("wbr", null), word]));
}

function breakable(child: unknown): unknown {
  if (Array.isArray(child)) return child.map(breakable);
  if (typeof child !== "string" || !WORD.test(child)) return child;
  return child.split(WORD).map((part, at) => {
    if (at % 2 === 0) return part;
    return FLAG.test(part) ? h("span", { class: "flag" }, part) : withWordBreaks(part);
  });
}

/** Names turn up in headings, lists, paths and error messages alike, so this is done for every element as it is made. */
export function breakLongNames(): void {
  const next = options.vnode;
  options.vnode = (vnode) => {
    const props: { class?: unknown; children?: unknown } = vnode.props;
    if (typeof vnode.type === "string" && TEXT.has(vnode.type) && props.class !== "flag")
      props.children = breakable(props.children);
    next?.(vnode);
  };
}
