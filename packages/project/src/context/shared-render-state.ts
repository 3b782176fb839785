// What all the renders of one command share.
import { type Macro, perObject } from "@whorl/core";
import { type Dialect, dialectForParsing } from "@whorl/dialects";
import { flagValue } from "./flags.ts";
import { MacroLibrary } from "./macro-library.ts";
import type { Setup, Vars } from "./setup.ts";
import type { Question } from "./trace.ts";
import { varsFor } from "./vars.ts";

export class SharedRenderState {
  readonly setup: Setup;
  readonly dialect: Dialect;
  private readonly vars = new Map<string, Vars>();
  private madeLibrary: MacroLibrary | undefined;
  private madeDigest: string | undefined;

  constructor(setup: Setup) {
    this.setup = setup;
    this.dialect = dialectForParsing(String(setup.target.type));
  }

  get library(): MacroLibrary {
    this.madeLibrary ??= new MacroLibrary(this.setup, this.dialect);
    return this.madeLibrary;
  }

  /** A hash of all that every template can read without leaving a question in its trace. Of macros, that is their names. */
  get digest(): string {
    if (this.madeDigest === undefined) {
      const { hash, dbtVersion, projectName, target, flags, quoting, packageVersions, dispatch, macros } = this.setup;
      const settings = [dbtVersion, projectName, target, flags, quoting, [...dispatch], [...packageVersions]];
      this.madeDigest = hash(JSON.stringify([settings, [...macros.keys()]]));
    }
    return this.madeDigest;
  }

  /** What a question would be answered with now, as text. It may be private. */
  answer(question: Question): string {
    const { env, cliVars, packageVars, macros } = this.setup;
    const [kind, name = ""] = question;
    const macro = kind === "macro" && macros.get(name);
    if (macro !== false) return macro ? this.hashOf(macro) : "";
    if (kind === "env") return JSON.stringify([env[name]]);
    if (kind === "flag") return JSON.stringify([flagValue(this.setup, name)]);
    const layers = [cliVars, ...[...packageVars.keys()].map((owner) => this.varsOf(owner))];
    return JSON.stringify(layers.map((vars) => (Object.hasOwn(vars, name) ? [vars[name]] : [])));
  }

  /** Of a macro's text. */
  readonly hashOf: (macro: Macro) => string = perObject(({ macro_sql }) => this.setup.hash(macro_sql));

  varsOf(packageName: string): Vars {
    const vars = this.vars.get(packageName) ?? varsFor(this.setup, packageName);
    this.vars.set(packageName, vars);
    return vars;
  }
}
