export * from "./error.ts";
export * from "./hash.ts";
export * from "./host.ts";
export * from "./json.ts";
export * from "./suggest.ts";
