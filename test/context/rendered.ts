// Renders many small templates in one project.
import type { project } from "../support/project.ts";

/** The text of each template, without its outer spaces. They are compiled as analyses, so they may ref and query. */
export async function rendered(
  shop: ReturnType<typeof project>,
  templates: Record<string, string>,
  args: string[] = [],
) {
  const names = Object.keys(templates);
  shop.write(Object.fromEntries(names.map((name) => [`analyses/${name}.sql`, templates[name]])));
  await shop.ok(["compile", "--select", ...names, ...args]);
  return Object.fromEntries(names.map((name) => [name, shop.read(`target/compiled/shop/analyses/${name}.sql`).trim()]));
}
