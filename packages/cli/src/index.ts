// The command line: `main` runs one command against a host, and `start` makes that host from the process.
export { main } from "./main.ts";
export { start } from "./start.ts";
