// What a graph shows: a box for each node, a row for each column, and where all of them lie.
import type { Column, Item } from "../data.ts";
import { layOut, type Placed, type Size } from "./layout.ts";

const HEAD_HEIGHT = 44;
const ROW_HEIGHT = 22;
/** Labels are in a fixed-width font, so no text has to be measured. */
const LETTER_WIDTH = 7.3;
const MAX_LETTERS = 36;

export type ItemOrColumn = Item | Column;

/** What can be pointed at: a box's head, or one of its rows. */
export interface Spot extends Placed {
  readonly subject: ItemOrColumn;
  readonly label: string;
}

export interface Edge {
  readonly from: ItemOrColumn;
  readonly to: ItemOrColumn;
  readonly path: string;
}

export interface Scene extends Size {
  readonly boxes: readonly (Placed & { readonly item: Item })[];
  readonly spots: readonly Spot[];
  readonly edges: readonly Edge[];
}

export function isColumn(subject: ItemOrColumn): subject is Column {
  return "item" in subject;
}

/** The subjects, and all that lies up to `depth` steps upstream or downstream of them. */
export function around(subjects: readonly ItemOrColumn[], depth = Infinity): Set<ItemOrColumn> {
  const found = new Set(subjects);
  for (const side of ["parents", "children"] as const) {
    const steps = new Map(subjects.map((subject) => [subject, 0]));
    for (const [subject, taken] of steps) {
      found.add(subject);
      if (taken === depth) continue;
      for (const next of subject[side]) if (!steps.has(next)) steps.set(next, taken + 1);
    }
  }
  return found;
}

/** Both ends of a name tell it from its neighbours, so the middle goes. */
function shortened(name: string): string {
  const half = MAX_LETTERS / 2;
  return name.length > MAX_LETTERS ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
}

/** `joined` are all nodes or all columns, and get the edges between them; `others` are shown without any. */
export function sceneOf(joined: ReadonlySet<ItemOrColumn>, others: readonly ItemOrColumn[] = []): Scene {
  const shown = new Set([...joined, ...others]);
  const items = [...new Set([...shown].map((subject) => (isColumn(subject) ? subject.item : subject)))];
  const ports = new Map<ItemOrColumn, { box: number; top: number; height: number }>();
  const sizes = items.map((item, box) => {
    const rows = item.columns.filter((column) => shown.has(column));
    ports.set(item, { box, top: 0, height: HEAD_HEIGHT });
    for (const [at, row] of rows.entries())
      ports.set(row, { box, top: HEAD_HEIGHT + at * ROW_HEIGHT, height: ROW_HEIGHT });
    const letters = [item, ...rows].reduce(
      (most, { name }) => Math.max(most, shortened(name).length),
      item.kind.length,
    );
    const height = HEAD_HEIGHT + rows.length * ROW_HEIGHT + (rows.length > 0 ? 6 : 0);
    return { width: Math.ceil(letters * LETTER_WIDTH) + 48, height };
  });
  const links = [...joined].flatMap((to) =>
    to.parents.flatMap((from) => {
      const [start, end] = [ports.get(from), ports.get(to)];
      if (!start || !end || !joined.has(from) || start.box === end.box) return [];
      const [fromPort, toPort] = [start.top + start.height / 2, end.top + end.height / 2];
      return { from, to, wire: { from: start.box, fromPort, to: end.box, toPort } };
    }),
  );
  const { boxes, paths, width, height } = layOut(
    sizes,
    links.map(({ wire }) => wire),
  );
  return {
    width,
    height,
    boxes: items.map((item, at) => ({ ...(boxes[at] as Placed), item })),
    spots: [...ports].map(([subject, { box, top, height }]) => {
      const place = boxes[box] as Placed;
      return { ...place, y: place.y + top, height, subject, label: shortened(subject.name) };
    }),
    edges: links.map(({ from, to }, at) => ({ from, to, path: paths[at] ?? "" })),
  };
}

/** Where a reader comes in: at `current`, or else at what has the most edges. */
export function entranceOf({ spots }: Scene, current: ItemOrColumn | undefined): Spot | undefined {
  const edges = ({ subject }: Spot): number => subject.parents.length + subject.children.length;
  return spots.find(({ subject }) => subject === current) ?? spots.toSorted((a, b) => edges(b) - edges(a))[0];
}

/** Where an arrow key leads: left and right along an edge, up and down within a layer. */
export function neighbour({ spots }: Scene, from: Spot, key: string): Spot | undefined {
  const joined = (subjects: readonly ItemOrColumn[], side: number): Spot[] => {
    const beside = spots.filter(({ x }) => Math.sign(x - from.x) === side);
    const linked = beside.filter(({ subject }) => subjects.includes(subject));
    return linked.length > 0 ? linked : beside;
  };
  const choices: Readonly<Record<string, () => Spot[]>> = {
    ArrowLeft: () => joined(from.subject.parents, -1),
    ArrowRight: () => joined(from.subject.children, 1),
    ArrowUp: () => spots.filter(({ x, y }) => x === from.x && y < from.y),
    ArrowDown: () => spots.filter(({ x, y }) => x === from.x && y > from.y),
  };
  const distance = ({ x, y }: Spot): number => Math.hypot(x - from.x, y - from.y);
  return choices[key]?.().sort((a, b) => distance(a) - distance(b))[0];
}
