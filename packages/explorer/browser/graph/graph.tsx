// Draws a scene. Pointing at a node or a column lights up its lineage, and the arrow keys walk along it.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { SignShape, STATES } from "../parts/state.tsx";
import {
  EDGE_KINDS,
  type Edge,
  entranceOf,
  type ItemOrColumn,
  isColumn,
  lineageIn,
  neighbour,
  type Scene,
  type Spot,
} from "./scene.ts";
import { useViewport } from "./viewport.ts";

const ZOOM_STEP = 1.3;

interface Props {
  readonly scene: Scene;
  /** What the graph is about. It opens in view, and takes the focus from Tab. */
  readonly current?: ItemOrColumn;
  readonly hrefOf: (subject: ItemOrColumn) => string;
}

/** One element for each kind, as thousands of paths are slow to draw. */
function Edges({ edges, lit }: { readonly edges: readonly Edge[]; readonly lit?: boolean }): JSX.Element {
  const pathOf = (kind: Edge["kind"]): string =>
    [...new Set(edges.flatMap((edge) => (edge.kind === kind ? edge.path : [])))].join("");
  return (
    <g class={lit ? "edges lit" : "edges"}>
      {EDGE_KINDS.map((kind) => (
        <path key={kind} d={pathOf(kind)} class={kind} />
      ))}
    </g>
  );
}

function SpotLabel({ spot: { subject, label, caption, x, y } }: { readonly spot: Spot }): JSX.Element {
  if (isColumn(subject)) {
    return (
      <text x={x + 12} y={y + 15}>
        {label}
      </text>
    );
  }
  return (
    <>
      <SignShape state={subject.state} at={`${x + 10} ${y + 14}`} />
      <text x={x + 34} y={y + 19} class="title">
        {label}
      </text>
      <text x={x + 34} y={y + 34} class="kind">
        {caption}
      </text>
    </>
  );
}

function drawBoxes({ scene, current, hrefOf }: Props, entrance: Spot | undefined): JSX.Element {
  return (
    <g>
      {scene.boxes.map(({ item, ...place }) => (
        <rect key={item.id} class={`box ${item.state}${item === current ? " current" : ""}`} {...place} rx="8" />
      ))}
      {scene.spots.map((spot, at) => {
        const { subject, x, y, width, height } = spot;
        const name = isColumn(subject)
          ? `${subject.item.name}.${subject.name}`
          : `${subject.name}, ${STATES[subject.state].label}`;
        return (
          <a
            key={at}
            href={hrefOf(subject)}
            data-spot={at}
            tabindex={spot === entrance ? 0 : -1}
            aria-label={name}
            aria-current={subject === current || undefined}
          >
            {spot.label !== subject.name && <title>{subject.name}</title>}
            <rect
              class={isColumn(subject) ? "spot column" : "spot"}
              x={x}
              y={y}
              width={width}
              height={height}
              rx={isColumn(subject) ? 3 : 8}
            />
            <SpotLabel spot={spot} />
          </a>
        );
      })}
    </g>
  );
}

export function Graph(props: Props): JSX.Element {
  const { scene, current } = props;
  const start = useMemo(() => entranceOf(scene, current), [scene]);
  const { frame, zoom, zoomBy, fit, onWheel, onPointerDown, onPointerMove } = useViewport(scene, start);
  const [pointed, point] = useState<Spot>();
  const edges = useMemo(() => <Edges edges={scene.edges} />, [scene]);
  const boxes = useMemo(() => drawBoxes(props, start), [scene]);
  const subject = pointed && scene.spots.includes(pointed) ? pointed.subject : current;
  const lineageOf = useMemo(() => lineageIn(scene), [scene]);
  const lit = useMemo(() => (subject ? lineageOf(subject) : []), [lineageOf, subject]);

  const spotAt = ({ target }: Event): Spot | undefined =>
    scene.spots[Number((target as Element).closest("a")?.dataset.spot)];

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = spotAt(event);
    const next = from && neighbour(scene, from, event.key);
    if (next) frame.current?.querySelector<SVGElement>(`[data-spot="${scene.spots.indexOf(next)}"]`)?.focus();
    else if (event.key === "+" || event.key === "=") zoomBy(ZOOM_STEP);
    else if (event.key === "-") zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  }

  return (
    <div class="graph">
      <div
        ref={frame}
        class="frame"
        role="application"
        aria-label="Lineage graph. The arrow keys move, and Enter opens."
        onWheel={onWheel}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerOver={(event) => point(spotAt(event))}
        onPointerLeave={() => point(undefined)}
        onFocusIn={(event) => point(spotAt(event))}
        onKeyDown={onKeyDown}
      >
        <svg
          role="presentation"
          width={scene.width * zoom}
          height={scene.height * zoom}
          viewBox={`0 0 ${scene.width} ${scene.height}`}
        >
          {edges}
          <Edges edges={lit} lit />
          {boxes}
        </svg>
      </div>
      <div class="choices zoom">
        <button type="button" aria-label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
          +
        </button>
      </div>
    </div>
  );
}
