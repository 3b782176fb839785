// "Did you mean": the known names that are a few keystrokes from a mistyped one.

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swap = (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(swap, (above[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}

/** Up to three near names, nearest first. */
export function nearNames(name: string, known: Iterable<string>): string[] {
  const reach = Math.min(4, Math.max(2, Math.floor(name.length / 3)));
  return [...new Set(known)]
    .filter((candidate) => Math.abs(candidate.length - name.length) <= reach)
    .map((candidate) => ({ candidate, distance: editDistance(name.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ distance }) => distance <= reach && distance < name.length)
    .sort((a, b) => a.distance - b.distance || (a.candidate < b.candidate ? -1 : 1))
    .slice(0, 3)
    .map(({ candidate }) => candidate);
}

export function didYouMean(name: string, known: Iterable<string>): string | undefined {
  const near = nearNames(name, known);
  return near.length > 0 ? `Did you mean ${near.map((candidate) => `'${candidate}'`).join(" or ")}?` : undefined;
}

/** The known name that `name` is all but surely a slip for. It is stricter than `nearNames`, for where other names are allowed too. */
export function meantName(name: string, known: Iterable<string>): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const sorted = (text: string): string => [...text].sort().join("");
  const typed = letters(name);
  // Two letters that have changed places count as two edits.
  const reachFor = (other: string): number => (typed.length >= 9 || sorted(other) === sorted(typed) ? 2 : 1);
  let best: { name: string; distance: number } | undefined;
  for (const candidate of typed.length < 3 ? [] : known) {
    const other = letters(candidate);
    if (Math.abs(other.length - typed.length) > 2) continue;
    const distance = editDistance(typed, other);
    if (distance <= reachFor(other) && distance < (best?.distance ?? Infinity)) best = { name: candidate, distance };
  }
  return best?.name;
}
