// Stands for a paged API: a real loader would call `fetch` in `page`.
type Reading = { station_id: number; day: string; low: number; high: number };

const SERVED: Reading[] = [
  { station_id: 1, day: "2025-01-01", low: -4.5, high: 0.5 },
  { station_id: 2, day: "2025-01-01", low: 5.5, high: 9.5 },
  { station_id: 1, day: "2025-01-02", low: -6.5, high: -1 },
  { station_id: 2, day: "2025-01-02", low: 4.5, high: 8 },
  { station_id: 1, day: "2025-01-03", low: -2, high: 1.5 },
  { station_id: 2, day: "2025-01-03", low: 6, high: 9 },
];

async function page(since: string, number: number): Promise<Reading[]> {
  return SERVED.filter(({ day }) => day >= since).slice(number * 4, number * 4 + 4);
}

export default async function* ({ cursor, isReload }: { cursor: string | null; isReload: boolean }) {
  // The last day is asked for again, as it may have been corrected. The merge keeps one row for it.
  const since = isReload ? "" : (cursor ?? "");
  for (let number = 0; ; number++) {
    const readings = await page(since, number);
    if (readings.length === 0) return;
    yield* readings;
  }
}
