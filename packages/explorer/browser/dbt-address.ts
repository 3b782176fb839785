// Reads the addresses of dbt's own docs site, such as #!/model/model.shop.orders#columns, so that links to it keep working.
import { type Item, isInGraph, items, itemsById, site } from "./data.ts";
import { href } from "./route.ts";

/** dbt's anchors, and the heading here that has the same matter. The others are at the top of the page. */
const SECTIONS = new Map([
  ["columns", "columns"],
  ["code", "sql"],
  ["sql", "sql"],
  ["arguments", "arguments"],
  ["depends_on", "lineage"],
  ["referenced_by", "lineage"],
]);
/** The most steps that the lineage page offers, short of all. */
const MAX_STEPS = 3;

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The node that a selector names: `orders`, `shop.marts.orders`, `source:raw.orders` or `exposure:shop.weekly`. */
function selected(selector: string): Item | undefined {
  const [, type, path] = /^(?:(\w+):)?([^\s,]+)$/.exec(selector) ?? [];
  const found = items.filter(
    (item) =>
      isInGraph(item) &&
      (type && type !== "fqn" ? item.type === type : item.type !== "source" && item.type !== "exposure") &&
      `.${path}`.endsWith(`.${item.name}`),
  );
  return found.find(({ name }) => name === path) ?? found[0];
}

/** A selection of one node and its neighbours opens at that node; any other, as the whole project. */
function graphHref(selection: string, current: Item | undefined): string {
  // A `+` that was not escaped has become a space.
  const [, up, selector = "", down] = /^@?(?:(\d*)[+ ])?(.*?)(?:[+ ](\d*))?$/s.exec(selection) ?? [];
  const item = selection ? selected(selector) : current;
  if (!item || !isInGraph(item)) return href("lineage");
  const steps = Math.max(0, ...[up, down].map((count) => (count === "" ? Infinity : Number(count ?? 0))));
  return href("lineage", { id: item.id, depth: steps === 0 ? undefined : steps > MAX_STEPS ? "all" : String(steps) });
}

/** This page's address for one of dbt's, or undefined where `fragment` is not dbt's. */
export function fromDbt(fragment: string): string | undefined {
  const parts = /^#(?:!|%21)\/?([^/?#]*)\/?([^?#]*?)\/?(?:\?([^#]*?))?(?:(?:#|%23)(.*))?$/.exec(fragment);
  if (!parts) return undefined;
  const [, page, path = "", search, anchor] = parts;
  const [name, query] = [unescaped(path), new URLSearchParams(search)];
  if (page === "graph" || query.get("g_v")) return graphHref(query.get("g_i") ?? "", itemsById.get(name));
  if (!name || (page === "overview" && name === site.project)) return href("overview");
  if (page === "overview") return href("list", { package: name });
  if (page === "source_list") return href("list", { source: name });
  return href("node", { id: name, section: SECTIONS.get(anchor ?? query.get("section") ?? "") });
}
