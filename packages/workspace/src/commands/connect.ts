// Lends one read-only session of a profile's warehouse, for a command that loads no project.
import { loadHash, type QueryPort } from "@whorl/core";
import { LOCK_TIMEOUT_SECONDS } from "../options.ts";
import { type WarehouseOptions, withReadOnly } from "../warehouse.ts";

export async function withReader<T>(
  options: Omit<WarehouseOptions, "hash" | "lockTimeout"> & { readonly lockTimeout?: number },
  work: (port: QueryPort) => Promise<T>,
): Promise<T> {
  const all = { lockTimeout: LOCK_TIMEOUT_SECONDS, ...options, hash: await loadHash() };
  return withReadOnly(all, (_engine, warehouse) => warehouse.withSession(work));
}
