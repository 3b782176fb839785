// core's `Renderer`: turns the nodes of a parsed project into SQL.
import { type JsonObject, type Project, plainYaml, type Renderer } from "@whorl/core";
import type { Setup } from "../context/setup.ts";
import { varsFor } from "../context/vars.ts";
import { compileNode, compileText, locateLine } from "./compile.ts";
import { materializationOf, materialize, measureAudit } from "./materialize.ts";
import { ProjectView, type RendererOptions } from "./project-view.ts";
import { callMacro, runOperation } from "./run-macro.ts";

export function createRenderer(setup: Setup, project: Project, settings: RendererOptions = {}): Renderer {
  const view = new ProjectView(setup, project, settings);
  return {
    resolve: (node) => view.resolve(node),
    render: (node, options = {}) => compileNode(view, node, options),
    renderText: (node, text, options = {}) => compileText(view, node, text, options),
    vars: (node) => plainYaml({ ...varsFor(setup, node.package_name), ...setup.cliVars } as JsonObject) as JsonObject,
    locate: (node, line, options = {}) => locateLine(view, node, line, options),
    defines: (node, macro) => view.library.override(macro, node.package_name) !== undefined,
    callMacro: (node, macro, args, options) => callMacro(view, node, macro, args, options),
    runOperation: (macro, args, warehouse) => runOperation(view, macro, args, warehouse),
    customMaterialization(node) {
      const macro = materializationOf(view, node)?.cause;
      return macro && { id: macro.unique_id, hash: setup.hash(macro.macro_sql) };
    },
    materialize: (node, sql, options) => materialize(view, node, sql, options),
    measureAudit: (node, sql, options) => measureAudit(view, node, sql, options),
  };
}
