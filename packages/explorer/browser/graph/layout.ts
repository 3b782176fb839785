// Lays a graph without cycles out from left to right: layers by depth, and within each, boxes near their neighbours.

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Boxes are named by position. A port is a distance below a box's top. */
export interface Wire {
  readonly from: number;
  readonly fromPort: number;
  readonly to: number;
  readonly toPort: number;
}

export interface Placed extends Size {
  readonly x: number;
  readonly y: number;
}

export interface Layout extends Size {
  readonly boxes: readonly Placed[];
  /** An SVG path for each wire. */
  readonly paths: readonly string[];
}

const MARGIN = 24;
const LAYER_GAP = 56;
const BOX_GAP = 14;
const LONE_COLUMNS = 4;
const SWEEPS = 6;
/** Wires get lanes between the boxes of the layers that they cross, unless that would take more lanes than this. */
const MAX_LANES = 4000;

/** A box, or a lane. Each neighbour comes with the difference in `y` at which the wire to it is level. */
interface Slot {
  readonly height: number;
  readonly layer: number;
  readonly left: [Slot, number][];
  readonly right: [Slot, number][];
  y: number;
}

/** Each box lies one layer past its deepest parent; one without parents, just before its nearest child. Lone ones fill rows. */
function layersOf(count: number, wires: readonly Wire[]): number[] {
  const layers = new Array<number>(count).fill(0);
  const waiting = new Array<number>(count).fill(0);
  const children = layers.map((): number[] => []);
  for (const { from, to } of wires) {
    children[from]?.push(to);
    waiting[to] = (waiting[to] ?? 0) + 1;
  }
  const roots = [...waiting.keys()].filter((box) => waiting[box] === 0);
  const queue = [...roots];
  for (const box of queue) {
    for (const child of children[box] ?? []) {
      layers[child] = Math.max(layers[child] ?? 0, (layers[box] ?? 0) + 1);
      waiting[child] = (waiting[child] ?? 0) - 1;
      if (waiting[child] === 0) queue.push(child);
    }
  }
  for (const root of roots) {
    const nearest = children[root]?.reduce((least, child) => Math.min(least, layers[child] ?? 0), Infinity) ?? 0;
    if (nearest !== Infinity) layers[root] = nearest - 1;
  }
  const columns = layers.reduce((most, layer) => Math.max(most, layer + 1), LONE_COLUMNS);
  for (const [at, lone] of roots.filter((root) => children[root]?.length === 0).entries()) layers[lone] = at % columns;
  return layers;
}

/** Keeps the slots in order and apart, and moves them as little as it can: those that collide move as one block. */
function spread(slots: readonly Slot[]): void {
  const blocks: { top: number; height: number; count: number }[] = [];
  for (const { y, height } of slots) {
    let block = { top: y, height: height + BOX_GAP, count: 1 };
    for (let above = blocks.at(-1); above && above.top + above.height > block.top; above = blocks.at(-1)) {
      blocks.pop();
      const count = above.count + block.count;
      const top = (above.top * above.count + (block.top - above.height) * block.count) / count;
      block = { top, height: above.height + block.height, count };
    }
    blocks.push(block);
  }
  let next = 0;
  for (const { top, count } of blocks) {
    let y = top;
    for (const slot of slots.slice(next, next + count)) {
      slot.y = y;
      y += slot.height + BOX_GAP;
    }
    next += count;
  }
}

function pull(layer: Slot[], sides: readonly ("left" | "right")[]): void {
  for (const slot of layer) {
    const levels = sides.flatMap((side) => slot[side].map(([other, offset]) => other.y + offset));
    if (levels.length > 0) slot.y = levels.reduce((sum, y) => sum + y) / levels.length;
  }
  spread(layer.sort((a, b) => a.y + a.height / 2 - (b.y + b.height / 2)));
}

/** Places connected slots from `top` down, and gives the top for the next such group. */
function arrange(slots: readonly Slot[], top: number): number {
  const layers: Slot[][] = [];
  for (const slot of slots) layers[slot.layer] ??= [];
  for (const slot of slots) layers[slot.layer]?.push(slot);
  const filled = layers.filter(Boolean);
  for (const layer of filled) spread(layer);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const layer of filled) pull(layer, ["left"]);
    for (const layer of filled.toReversed()) pull(layer, ["right"]);
  }
  for (const layer of filled) pull(layer, ["left", "right"]);
  const shift = top - slots.reduce((least, { y }) => Math.min(least, y), Infinity);
  for (const slot of slots) slot.y = Math.round(slot.y + shift);
  return slots.reduce((most, { y, height }) => Math.max(most, y + height), top) + BOX_GAP;
}

/** The largest first; and last, as one group, the slots that have no neighbour. */
function connectedGroups(slots: readonly Slot[]): Slot[][] {
  const lone = slots.filter(({ left, right }) => left.length + right.length === 0);
  const seen = new Set(lone);
  const groups: Slot[][] = [];
  for (const first of slots) {
    if (seen.has(first)) continue;
    const group = new Set([first]);
    for (const slot of group) {
      seen.add(slot);
      for (const [other] of [...slot.left, ...slot.right]) group.add(other);
    }
    groups.push([...group]);
  }
  groups.sort((a, b) => b.length - a.length);
  return lone.length > 0 ? [...groups, lone] : groups;
}

type Stop = readonly [slot: Slot, port: number];

/** The stops of each wire. Wires from one port share their lanes. */
function routesOf(slots: readonly Slot[], wires: readonly Wire[]): Stop[][] {
  const ends = ({ from, to }: Wire): [Slot, Slot] => [slots[from] as Slot, slots[to] as Slot];
  const crossed = wires.map(ends).reduce((sum, [from, to]) => sum + to.layer - from.layer - 1, 0);
  const lanes = new Map<string, Slot>();
  return wires.map((wire) => {
    const [from, to] = ends(wire);
    const stops: Stop[] = [[from, wire.fromPort]];
    for (let layer = from.layer + 1; layer < to.layer && crossed <= MAX_LANES; layer++) {
      const key = `${wire.from} ${wire.fromPort} ${layer}`;
      const lane = lanes.get(key) ?? { height: 0, layer, left: [], right: [], y: 0 };
      lanes.set(key, lane);
      stops.push([lane, 0]);
    }
    stops.push([to, wire.toPort]);
    for (const [at, [slot, port]] of stops.slice(1).entries()) {
      const [before, beforePort] = stops[at] as Stop;
      slot.left.push([before, beforePort - port]);
      before.right.push([slot, port - beforePort]);
    }
    return stops;
  });
}

export function layOut(sizes: readonly Size[], wires: readonly Wire[]): Layout {
  const layers = layersOf(sizes.length, wires);
  const slots = sizes.map(({ height }, at): Slot => ({ height, layer: layers[at] ?? 0, left: [], right: [], y: 0 }));
  const routes = routesOf(slots, wires);
  const bottom = connectedGroups(slots).reduce((top, group) => arrange(group, top), MARGIN);

  const widths: number[] = [];
  for (const [at, { layer }] of slots.entries()) widths[layer] = Math.max(widths[layer] ?? 0, sizes[at]?.width ?? 0);
  const lefts = [MARGIN];
  for (const width of widths) lefts.push((lefts.at(-1) ?? 0) + (width ?? 0) + LAYER_GAP);
  const placed = ({ layer, y, height }: Slot): Placed => ({
    x: lefts[layer] ?? 0,
    y,
    width: widths[layer] ?? 0,
    height,
  });

  const pathOf = (stops: readonly Stop[]): string => {
    const points = stops.map(([slot, port]) => ({ ...placed(slot), y: slot.y + port }));
    return points.reduce((path, { x, y, width }, at) => {
      const before = points[at - 1];
      if (!before) return `M${x + width} ${y}`;
      const middle = (before.x + before.width + x) / 2;
      return `${path}C${middle} ${before.y} ${middle} ${y} ${x} ${y}${at < points.length - 1 ? `h${width}` : ""}`;
    }, "");
  };
  return {
    boxes: slots.map(placed),
    paths: routes.map(pathOf),
    width: (lefts.at(-1) ?? 0) - LAYER_GAP + MARGIN,
    height: bottom - BOX_GAP + MARGIN,
  };
}
