// A page in a sandboxed frame, as CI services show artifacts, may not use storage: even naming it throws.

export function withStorage<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
