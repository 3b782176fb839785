// The Python modules that templates may use.

import { Module, own } from "../values/function.ts";
import { datetimeModule } from "./datetime/module.ts";
import { pytzModule } from "./datetime/pytz.ts";
import type { Clock } from "./datetime/zone.ts";
import { itertoolsModule } from "./itertools.ts";
import { reModule } from "./re/module.ts";

const FACTORIES: Readonly<Record<string, (clock: Clock) => Module>> = {
  datetime: datetimeModule,
  itertools: itertoolsModule,
  pytz: pytzModule,
  re: reModule,
};

/** `datetime`, `pytz`, `re` and `itertools`, each made when it is first named. */
export function createModules(clock: Clock): Module {
  const made: Record<string, Module> = {};
  return new Module("modules", (name) => {
    const create = own(FACTORIES, name);
    if (create) made[name] ??= create(clock);
    return own(made, name);
  });
}
