// The port to the cache in `target/`, and caches in memory. A key holds all that its value depends on, so nothing is ever invalidated.

export interface Cache {
  /** Values are plain JSON, and must not be changed once stored. */
  get<T>(section: string, key: string): T | undefined;
  set<T>(section: string, key: string, value: T): void;
}

export function remember<T>(cache: Cache, section: string, key: string, compute: () => T): T {
  const known = cache.get<T>(section, key);
  if (known !== undefined) return known;
  const value = compute();
  cache.set(section, key, value);
  return value;
}

/** Computes the value at the first call, and gives it again at every other. */
export function once<T>(compute: () => T): () => T {
  let known: T | undefined;
  return () => (known ??= compute());
}

/** Keeps each result for as long as its argument, which must never change, is in use. */
export function perObject<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => {
    const kept = known.get(key);
    if (kept !== undefined || known.has(key)) return kept as T;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}
