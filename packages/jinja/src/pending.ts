// Signatures of the functions whose bodies are still to be written.

import { Module } from "./values/function.ts";
import type { Value } from "./values/object.ts";

export const createModules = (_clock: { now(): number }): Module => new Module("modules", {});
export const parseTemporal = (_kind: "date" | "time" | "datetime", text: string): Value | undefined => text;
export const utcDateTime = (milliseconds: number): Value => new Date(milliseconds).toISOString();
