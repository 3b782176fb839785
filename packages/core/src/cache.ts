// The port to the cache in `target/`. A key holds all that its value depends on, so nothing is ever invalidated.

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
