// What a graph shows: a box for each node, a row for each column, and where all of them lie.
import { type Column, type Item, type Use, usesOf } from "../data.ts";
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
  /** Under a box's name: its kind, and how it uses the columns that lead to it. */
  readonly caption?: string;
}

/** Among columns, the last two lead to a whole box. */
export const EDGE_KINDS = ["plain", "computed", "used", "possible"] as const;

export interface Edge {
  readonly from: ItemOrColumn;
  readonly to: ItemOrColumn;
  readonly kind: (typeof EDGE_KINDS)[number];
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

type Step = (subject: ItemOrColumn) => Iterable<ItemOrColumn>;

/** The subjects, and all that lies up to `depth` steps on from them. */
export function reached(subjects: readonly ItemOrColumn[], step: Step, depth = Infinity): ItemOrColumn[] {
  const steps = new Map(subjects.map((subject) => [subject, 0]));
  for (const [subject, taken] of steps) {
    if (taken === depth) continue;
    for (const next of step(subject)) if (!steps.has(next)) steps.set(next, taken + 1);
  }
  return [...steps.keys()];
}

/** The subjects, and all that lies up to `depth` steps upstream or downstream of them. */
export function around(
  subjects: readonly ItemOrColumn[],
  depth = Infinity,
  below: Step = ({ children }) => children,
): Set<ItemOrColumn> {
  return new Set([...reached(subjects, ({ parents }) => parents, depth), ...reached(subjects, below, depth)]);
}

/** Gives the edges that lie upstream or downstream of a subject. */
export function lineageIn({ edges }: Scene): (subject: ItemOrColumn) => Edge[] {
  const sides = (["from", "to"] as const).map((near) => ({
    at: Map.groupBy(edges, (edge) => edge[near]),
    far: near === "from" ? ("to" as const) : ("from" as const),
  }));
  return (subject) =>
    sides.flatMap(({ at, far }) =>
      reached([subject], (each) => at.get(each)?.map((edge) => edge[far]) ?? []).flatMap((each) => at.get(each) ?? []),
    );
}

/** Both ends of a name tell it from its neighbours, so the middle goes. */
function shortened(name: string): string {
  const half = MAX_LETTERS / 2;
  return name.length > MAX_LETTERS ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
}

function labelOf(subject: ItemOrColumn): string {
  const isCut = isColumn(subject) && subject.untraced && subject.item.parents.length > 0;
  return shortened(subject.name) + (isCut ? " (not traced)" : "");
}

function captionOf({ kind }: Item, uses: readonly Use[] = []): string {
  const sure = uses.flatMap(({ how, possibly }) => (possibly ? [] : how.split(", ")));
  const marks = new Set(sure.length > 0 || uses.length === 0 ? sure : ["possibly affected"]);
  for (const evident of ["audit", kind]) marks.delete(evident);
  const caption = marks.size > 0 ? `${kind} · ${[...marks].join(", ")}` : kind;
  return caption.length > MAX_LETTERS ? `${caption.slice(0, MAX_LETTERS - 1)}…` : caption;
}

/** `joined` get the edges between them; `others` are shown without any. */
export function sceneOf(joined: ReadonlySet<ItemOrColumn>, others: readonly ItemOrColumn[] = []): Scene {
  const uses = [...joined]
    .filter(isColumn)
    .flatMap((from) =>
      usesOf(from).flatMap((use) => (joined.has(use.item) && use.item !== from.item ? { ...use, from } : [])),
    );
  const usesBy = Map.groupBy(uses, ({ item }) => item);
  const shown = new Set([...joined, ...others]);
  const items = [...new Set([...shown].map((subject) => (isColumn(subject) ? subject.item : subject)))];
  const ports = new Map<ItemOrColumn, { box: number; top: number; height: number }>();
  const sizes = items.map((item, box) => {
    const rows = item.columns.filter((column) => shown.has(column));
    ports.set(item, { box, top: 0, height: HEAD_HEIGHT });
    for (const [at, row] of rows.entries())
      ports.set(row, { box, top: HEAD_HEIGHT + at * ROW_HEIGHT, height: ROW_HEIGHT });
    const letters = [item, ...rows].reduce(
      (most, subject) => Math.max(most, labelOf(subject).length),
      captionOf(item, usesBy.get(item)).length,
    );
    const height = HEAD_HEIGHT + rows.length * ROW_HEIGHT + (rows.length > 0 ? 6 : 0);
    return { width: Math.ceil(letters * LETTER_WIDTH) + 48, height };
  });
  const pairs: Omit<Edge, "path">[] = uses.map(({ from, item, possibly }) => ({
    from,
    to: item,
    kind: possibly ? "possible" : "used",
  }));
  for (const to of joined) {
    if (!isColumn(to) && to.checks) continue;
    const ofBoxes = uses.length > 0 ? "used" : "plain";
    const kind = isColumn(to) ? (to.computed ? "computed" : "plain") : ofBoxes;
    for (const from of to.parents) if (joined.has(from)) pairs.push({ from, to, kind });
  }
  const links = pairs.flatMap((pair) => {
    const [start, end] = [ports.get(pair.from), ports.get(pair.to)];
    if (!start || !end || start.box === end.box) return [];
    const [fromPort, toPort] = [start.top + start.height / 2, end.top + end.height / 2];
    return { ...pair, wire: { from: start.box, fromPort, to: end.box, toPort } };
  });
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
      const caption = isColumn(subject) ? undefined : captionOf(subject, usesBy.get(subject));
      return { ...place, y: place.y + top, height, subject, label: labelOf(subject), caption };
    }),
    edges: links.map(({ from, to, kind }, at) => ({ from, to, kind, path: paths[at] ?? "" })),
  };
}

/** Where a reader comes in: at `current`, or else at what has the most edges. */
export function entranceOf({ spots }: Scene, current: ItemOrColumn | undefined): Spot | undefined {
  const edges = ({ subject }: Spot): number => subject.parents.length + subject.children.length;
  return spots.find(({ subject }) => subject === current) ?? spots.toSorted((a, b) => edges(b) - edges(a))[0];
}

/** Where an arrow key leads: left and right along an edge, up and down within a layer. */
export function neighbour({ spots, edges }: Scene, from: Spot, key: string): Spot | undefined {
  const joined = (subjects: readonly ItemOrColumn[], side: number): Spot[] => {
    const beside = spots.filter(({ x }) => Math.sign(x - from.x) === side);
    const linked = beside.filter(({ subject }) => subjects.includes(subject));
    return linked.length > 0 ? linked : beside;
  };
  const choices: Readonly<Record<string, () => Spot[]>> = {
    ArrowLeft: () =>
      joined(
        edges.flatMap((edge) => (edge.to === from.subject ? edge.from : [])),
        -1,
      ),
    ArrowRight: () =>
      joined(
        edges.flatMap((edge) => (edge.from === from.subject ? edge.to : [])),
        1,
      ),
    ArrowUp: () => spots.filter(({ x, y }) => x === from.x && y < from.y),
    ArrowDown: () => spots.filter(({ x, y }) => x === from.x && y > from.y),
  };
  const distance = ({ x, y }: Spot): number => Math.hypot(x - from.x, y - from.y);
  return choices[key]?.().sort((a, b) => distance(a) - distance(b))[0];
}
