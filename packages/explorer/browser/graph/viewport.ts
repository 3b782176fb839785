// Moving about a drawing: the frame scrolls as any other, and also by dragging; Ctrl with the wheel zooms.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Placed, Size } from "./layout.ts";

const MAX_ZOOM = 2;
/** A drawing opens no smaller than this, at which its labels can still be read. */
const LEGIBLE = 0.7;

export interface Viewport {
  readonly frame: RefObject<HTMLDivElement | null>;
  readonly zoom: number;
  zoomBy(factor: number): void;
  fit(): void;
  onWheel(event: WheelEvent): void;
  onPointerDown(event: PointerEvent): void;
  onPointerMove(event: PointerEvent): void;
}

/** `point` of the drawing is put at `at` in the frame. */
interface View {
  readonly zoom: number;
  readonly point: readonly [number, number];
  readonly at: readonly [number, number];
}

export function useViewport(size: Size, start: Placed | undefined): Viewport {
  const frame = useRef<HTMLDivElement>(null);
  const onScrollbar = useRef(false);
  const [view, setView] = useState<View>({ zoom: 1, point: [0, 0], at: [0, 0] });
  const middle = (): [number, number] => [
    (frame.current?.clientWidth ?? 0) / 2,
    (frame.current?.clientHeight ?? 0) / 2,
  ];
  const whole = (): number => Math.min(1, (2 * middle()[0] - 2) / size.width, (2 * middle()[1] - 2) / size.height);

  useLayoutEffect(() => {
    const point: View["point"] = start ? [start.x + start.width / 2, start.y] : [0, 0];
    // One that is too tall to be seen whole gains nothing from being smaller than its width needs.
    const zoom = whole() >= LEGIBLE ? whole() : Math.max(LEGIBLE, Math.min(1, (2 * middle()[0] - 2) / size.width));
    setView({ zoom, point, at: middle() });
  }, [size]);
  useLayoutEffect(() => {
    const { zoom, point, at } = view;
    frame.current?.scrollTo(point[0] * zoom - at[0], point[1] * zoom - at[1]);
  }, [view]);

  function zoomAbout(factor: number, at: View["at"]): void {
    const outer = frame.current?.getBoundingClientRect();
    const inner = frame.current?.firstElementChild?.getBoundingClientRect();
    if (!outer || !inner) return;
    const point = [(outer.x + at[0] - inner.x) / view.zoom, (outer.y + at[1] - inner.y) / view.zoom] as const;
    setView({ zoom: Math.min(MAX_ZOOM, Math.max(Math.min(whole(), LEGIBLE), view.zoom * factor)), point, at });
  }

  return {
    frame,
    zoom: view.zoom,
    zoomBy: (factor) => zoomAbout(factor, middle()),
    fit: () => setView({ zoom: whole(), point: [0, 0], at: [0, 0] }),
    onWheel(event) {
      const outer = frame.current?.getBoundingClientRect();
      if (!outer || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      zoomAbout(Math.exp(-event.deltaY / 300), [event.clientX - outer.x, event.clientY - outer.y]);
    },
    onPointerDown({ clientX, clientY }) {
      const outer = frame.current?.getBoundingClientRect();
      const [x, y] = middle();
      onScrollbar.current = !outer || clientX - outer.x > 2 * x || clientY - outer.y > 2 * y;
    },
    onPointerMove({ pointerType, buttons, movementX, movementY }) {
      const dragging = pointerType === "mouse" && buttons === 1 && !onScrollbar.current;
      if (dragging) frame.current?.scrollBy(-movementX, -movementY);
    },
  };
}
