// Files and scripts to rows: seeds, managed sources and tasks.
export { readSeed } from "./seeds/read-seed.ts";
export { seedVersion } from "./seeds/seed-version.ts";
