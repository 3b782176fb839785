export type { Request } from "./request.ts";
