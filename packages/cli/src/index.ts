// The command line: `main` runs one command against a host, and `start` makes that host from the process.
// The bundle is made from this file, so it carries the public library too.
export { openProject, WhorlError } from "@whorl/workspace";
export { main } from "./main.ts";
export { start } from "./start.ts";
