// The test's own reading of a drawn project's graph, so that it need not ask whorl what was selected.
import { sqlOf } from "./files.ts";
import { isTable, type Model, type World } from "./world.ts";

export const nodesOf = ({ models }: World) => ["seed", ...models.map((_, index) => `m${index}`)];

/** Undefined for the seed. */
export const modelOf = ({ models }: World, name: string): Model | undefined => models[Number(name.slice(1))];

function parentsOf(world: World, name: string): string[] {
  const model = modelOf(world, name);
  return model ? [...sqlOf(model).matchAll(/ref\('(\w+)'\)/g)].map(([, parent]) => parent) : [];
}

function reached(start: string, next: (name: string) => string[]): string[] {
  const found = new Set([start]);
  for (const name of found) for (const each of next(name)) found.add(each);
  return [...found];
}

export const withAncestors = (world: World, name: string) => reached(name, (each) => parentsOf(world, each));

export const withDescendants = (world: World, name: string) =>
  nodesOf(world).filter((each) => withAncestors(world, each).includes(name));

export function holdsRows(world: World, name: string): boolean {
  const model = modelOf(world, name);
  return !model || isTable(model);
}

/** The node, and for a view all that it shows: other views, and the tables directly beneath them. */
export const withShown = (world: World, name: string) =>
  reached(name, (each) => (holdsRows(world, each) ? [] : parentsOf(world, each)));

/** `selector` is `m1`, `+m1` or `m1+`. */
export function selectedBy(world: World, selector: string | undefined): string[] {
  if (!selector) return nodesOf(world);
  const name = selector.replace("+", "");
  if (selector.startsWith("+")) return withAncestors(world, name);
  return selector.endsWith("+") ? withDescendants(world, name) : [name];
}
