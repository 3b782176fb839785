// The docs page: a project's nodes, lineage and last build, as one HTML file.
export { describeSite } from "./describe.ts";
export type { RecentWrites } from "./input.ts";
export { renderPage } from "./page.ts";
export { serveDocs } from "./serve.ts";
