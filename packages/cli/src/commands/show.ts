// `whorl show`: runs a node's query, or inline SQL, and prints the first rows.
import type { Command } from "../command.ts";
import { badUsage } from "../flags/args.ts";
import { RENDERING_FLAGS } from "../flags/shared.ts";

const USUAL_LIMIT = 5;
const { introspect: _introspect, ...FLAGS } = RENDERING_FLAGS;

export const show: Command = {
  name: "show",
  describe: "Print the first rows of a node's query, without building it",
  options: {
    ...FLAGS,
    "inline-direct": { ...FLAGS.inline, describe: "Like --inline, for SQL that is no template" },
    limit: { type: "integer", min: -1, describe: `How many rows (default ${USUAL_LIMIT}); -1 for all` },
  },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const [inline, direct] = [args.text("inline"), args.text("inline-direct")];
    const selection = args.list("select")[0] ?? args.list("models")[0] ?? args.text("selector");
    if ([inline, direct, selection].filter((given) => given !== undefined).length !== 1) {
      throw badUsage("'show' needs one of --select, --inline and --inline-direct.");
    }
    const limit = args.integer("limit") === -1 ? Infinity : (args.integer("limit") ?? USUAL_LIMIT);
    const json = args.text("output") === "json";
    if (json) printer.reserveOutput();
    const { withWorkspace } = await import("../workspace/index.ts");
    const { previewInline, previewQuery, previewSelection } = await import("../running/previews.ts");
    const { printPreview } = await import("../report/preview.ts");
    return withWorkspace(context, async (ws) => {
      if (inline !== undefined) printPreview(printer, await previewInline(ws, inline, limit), json);
      else if (direct !== undefined) printPreview(printer, await previewQuery(ws, direct, limit), json);
      else for await (const preview of previewSelection(ws, limit)) printPreview(printer, preview, json);
      return 0;
    });
  },
};
