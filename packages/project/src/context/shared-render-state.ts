// What all the renders of one command share.
import { type Dialect, dialectForParsing } from "@whorl/dialects";
import { MacroLibrary } from "./macro-library.ts";
import type { Setup, Vars } from "./setup.ts";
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

  /** A hash of all that every template can read without leaving a question in its trace. */
  get digest(): string {
    if (this.madeDigest === undefined) {
      const { hash, projectName, target, flags, quoting, cliVars, packageVars, dispatch, macros } = this.setup;
      const settings = JSON.stringify([
        projectName,
        target,
        flags,
        quoting,
        cliVars,
        [...packageVars],
        [...dispatch],
        [...this.setup.packageVersions],
      ]);
      const texts = [...macros.values()].map((macro) => `${macro.unique_id}\0${macro.macro_sql}`);
      this.madeDigest = hash([settings, ...texts].join("\0"));
    }
    return this.madeDigest;
  }

  varsOf(packageName: string): Vars {
    const vars = this.vars.get(packageName) ?? varsFor(this.setup, packageName);
    this.vars.set(packageName, vars);
    return vars;
  }
}
