// Numbers and times as the page words them.
import type { NodeWrite } from "../src/site-runs.ts";

export function durationText(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ""}`;
}

export function timeText(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function rowCountsText({ added, changed, removed }: NodeWrite["rows"]): string {
  const counts = Object.entries({ added, changed, removed }).flatMap(([word, count]) =>
    count ? `${count.toLocaleString()} ${word}` : [],
  );
  return counts.join(", ") || (added === 0 ? "no rows" : "");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}
