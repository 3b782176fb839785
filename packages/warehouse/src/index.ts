export type * from "./engine.ts";
export { StatementError } from "./statement-error.ts";
