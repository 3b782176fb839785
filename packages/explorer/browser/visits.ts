// What the reader did at each entry of the browser's history, so that Back, Forward and a reload find the page as it was left.
import { useLayoutEffect, useState } from "preact/hooks";
import { fromDbt } from "./dbt-address.ts";
import { type Route, routeOf } from "./route.ts";
import { withStorage } from "./storage.ts";

const KEY = "whorl-visits";
/** More than a browser keeps of one tab's history. */
const KEPT = 200;

/** Elements are named by their position among the page's own: see place.ts. */
export interface Place {
  readonly top: number;
  readonly scrollers: readonly (readonly [position: number, x: number, y: number])[];
  readonly unfolded: readonly boolean[];
  readonly focused: number;
}

interface Visit {
  place?: Place;
  readonly choices: Record<string, unknown>;
}

/** A coming to a page. `place` is where the reader was, if they have been at this entry of the history before. */
export interface Arrival {
  readonly route: Route;
  readonly place?: Place;
}

/** By the id that each entry of the history holds as its state. */
const visits = new Map<string, Visit>(withStorage(() => JSON.parse(sessionStorage.getItem(KEY) ?? "[]")));
let current: { readonly id: string; readonly visit: Visit; readonly arrival: Arrival };
let announce: ((arrival: Arrival) => void) | undefined;
let notePlace: () => void;

function arrive(id: string = `${Date.now()}-${Math.random()}`): void {
  const own = fromDbt(location.hash);
  history.replaceState(id, "", own && new URL(own, location.href));
  const route = routeOf(location.hash);
  const last = current?.arrival.route;
  // Going to another column of the same node leaves its tabs as they are.
  const stays = last?.page === route.page && last.query.get("id") === route.query.get("id");
  const visit = visits.get(id) ?? { choices: stays ? { ...current.visit.choices } : {} };
  visits.delete(id);
  visits.set(id, visit);
  current = { id, visit, arrival: { route, place: visit.place } };
  announce?.(current.arrival);
}

const entryId = (): string | undefined => (typeof history.state === "string" ? history.state : undefined);

/** The page that is being left is still drawn when this runs. */
function followAddress(): void {
  if (entryId() === current.id) return;
  notePlace();
  arrive(entryId());
}

/** Going to the address that is open starts there afresh, where a browser would do nothing. */
export function navigate(to: string): void {
  if (new URL(to, location.href).href === location.href) arrive();
  else location.hash = to;
  followAddress();
}

export function startVisits(placeNow: () => Place | undefined): void {
  notePlace = () => {
    current.visit.place = placeNow();
  };
  history.scrollRestoration = "manual";
  arrive(entryId());
  addEventListener("popstate", followAddress);
  addEventListener("hashchange", followAddress);
  addEventListener("click", (event) => {
    const to = (event.target as Element).closest("a")?.getAttribute("href");
    if (to !== location.hash || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  });
  const store = (): void => {
    notePlace();
    withStorage(() => sessionStorage.setItem(KEY, JSON.stringify([...visits].slice(-KEPT))));
  };
  addEventListener("pagehide", store);
  // A phone may drop a tab in the background with no further event.
  document.addEventListener("visibilitychange", store);
}

export function useArrival(): Arrival {
  const [arrival, setArrival] = useState(current.arrival);
  useLayoutEffect(() => {
    announce = setArrival;
  }, []);
  return arrival;
}

/** Like `useState`, for a choice that Back and a reload keep. `name` tells it from the page's others, and the value is JSON. */
export function useRemembered<T>(name: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  function choose(value: T): void {
    current.visit.choices[name] = value;
    redraw({});
  }
  return [(current.visit.choices[name] as T | undefined) ?? initial, choose];
}
