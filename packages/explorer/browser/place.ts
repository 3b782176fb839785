// Where the reader is on a page: how far it is scrolled, and what has the focus.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Arrival, Place } from "./visits.ts";

const SCROLLERS = ".frame, .scrolls, .impact, pre";
const FOCUSABLE = "a, button, input, summary, section, tr";

const all = (main: HTMLElement, selector: string): HTMLElement[] => [...main.querySelectorAll<HTMLElement>(selector)];

export function placeIn(main: HTMLElement | null): Place | undefined {
  if (!main) return undefined;
  return {
    top: main.scrollTop,
    // The middle of what is in view, as a share of the whole, which holds when a graph comes back at another zoom.
    scrollers: all(main, SCROLLERS).map((each, position) => [
      position,
      (each.scrollLeft + each.clientWidth / 2) / each.scrollWidth,
      (each.scrollTop + each.clientHeight / 2) / each.scrollHeight,
    ]),
    unfolded: [...main.querySelectorAll("details")].map(({ open }) => open),
    focused: all(main, FOCUSABLE).indexOf(document.activeElement as HTMLElement),
  };
}

/** The column's row or the section that the address names. */
function targetIn(main: HTMLElement, { route: { query } }: Arrival): HTMLElement | undefined {
  const heading = all(main, "section > header > h2").find(
    (h2) => h2.textContent.toLowerCase() === query.get("section"),
  );
  return main.querySelector<HTMLElement>("tr[aria-current]") ?? heading?.closest("section") ?? undefined;
}

function scroll(main: HTMLElement, arrival: Arrival): void {
  const { place } = arrival;
  if (!place) {
    const target = targetIn(main, arrival);
    target?.scrollIntoView({ block: target.matches("tr") ? "center" : "start" });
    return;
  }
  const scrollers = all(main, SCROLLERS);
  for (const [position, x, y] of place.scrollers) {
    const each = scrollers[position];
    each?.scrollTo(x * each.scrollWidth - each.clientWidth / 2, y * each.scrollHeight - each.clientHeight / 2);
  }
  main.scrollTo(0, place.top);
}

function focus(main: HTMLElement, arrival: Arrival): void {
  const { place } = arrival;
  // A reader who is going through the tree or the tabs by keyboard keeps their place; any other goes on in the page.
  if (
    !place &&
    document.activeElement?.matches("nav [aria-current]:focus-visible") &&
    document.activeElement.getClientRects()[0]
  )
    return;
  const target = place ? all(main, FOCUSABLE)[place.focused] : targetIn(main, arrival);
  if (target?.matches("section, tr")) target.tabIndex = -1;
  (target ?? main.querySelector<SVGElement>('.lineage [tabindex="0"]') ?? main).focus({ preventScroll: true });
}

/** Puts the reader back where they were; or, on a first visit, at the top or at what the address names. */
export function usePlace(page: RefObject<HTMLElement | null>, arrival: Arrival): void {
  const latest = useRef(arrival);
  latest.current = arrival;
  useLayoutEffect(() => {
    const main = page.current as HTMLElement;
    main.scrollTo(0, 0);
    for (const [at, details] of main.querySelectorAll("details").entries()) {
      details.open = arrival.place?.unfolded[at] ?? details.open;
    }
    scroll(main, arrival);
    focus(main, arrival);
  }, [arrival]);

  // Again, once the page's own effects have scrolled as for a first visit, and its pictures have their heights.
  useEffect(() => {
    const main = page.current as HTMLElement;
    const loading = [...main.querySelectorAll("img")].filter(({ complete }) => !complete);
    Promise.allSettled(loading.map((image) => image.decode())).then(() => {
      if (latest.current === arrival) scroll(main, arrival);
    });
  }, [arrival]);

  // The browser scrolls what holds the focus. From the bar, or the tree's link to this page, the reader means the page.
  useLayoutEffect(() => {
    const turn = ({ key, target }: KeyboardEvent): void => {
      const outside = (target as Element).matches("body, .masthead :is(a, button), .tree [aria-current]");
      if (outside && (key === "PageDown" || key === "PageUp")) page.current?.focus({ preventScroll: true });
    };
    addEventListener("keydown", turn);
    return () => removeEventListener("keydown", turn);
  }, []);
}
