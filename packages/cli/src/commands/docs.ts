// `whorl docs generate` and `whorl docs serve`: the project as one web page.
import { relative } from "node:path";
import { throwAll } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { CONNECTION_FLAGS, SELECTION_FLAGS } from "../flags/shared.ts";
import { exitCode } from "../output/results.ts";
import { counted } from "../report/lines.ts";

const DEFAULT_PORT = 8080;

export const docsGenerate = defineCommand({
  name: "docs generate",
  describe: "Write catalog.json, and the project's docs as one page, target/index.html",
  options: {
    ...SELECTION_FLAGS,
    ...CONNECTION_FLAGS,
    compile: { type: "boolean", negative: true, describe: "Render no SQL, and so trace no columns" },
    "empty-catalog": { type: "boolean", describe: "Ask the warehouse for no table's columns" },
    static: { type: "boolean", describe: "Also write the page as static_index.html" },
  },
  async run(context): Promise<number> {
    const { args, call, host, printer } = context;
    const { generateDocs } = await import("@whorl/workspace/docs");
    const docs = await generateDocs(call, args);
    if (!docs) return exitCode(context, true);
    printer.info(
      `Wrote ${relative(host.cwd, docs.path)}, and catalog.json with ${counted(docs.tables.size, "relation")}.`,
    );
    printer.info("Open the file, or run 'whorl docs serve'.");
    if (docs.historyError) printer.info(`The page has no history, as that cannot be read: ${docs.historyError}`);
    for (const error of docs.errors) printer.error(error);
    throwAll(docs.uncompiled);
    return exitCode(context, docs.errors.length > 0);
  },
});

export const docsServe = defineCommand({
  name: "docs serve",
  describe: "Serve the generated page, until interrupted",
  options: {
    port: { type: "integer", describe: `The port (default ${DEFAULT_PORT}); 0 takes any that is free` },
    host: { type: "string", describe: "The address to listen on (default 127.0.0.1)" },
    browser: { type: "boolean", negative: true, describe: "Do not open the page" },
  },
  async run({ args, call, host, printer }): Promise<void> {
    const { readProjectSummary } = await import("@whorl/project");
    const { serveDocs } = await import("@whorl/explorer");
    const { openBrowser } = await import("../docs/open-browser.ts");
    await serveDocs({
      dir: readProjectSummary(call.options, host.env).targetPath,
      host: args.host || "127.0.0.1",
      port: args.port ?? DEFAULT_PORT,
      signal: host.signal,
      onListening(url) {
        printer.data(`Serving the docs at ${url}`);
        printer.info("Press Ctrl-C to stop.");
        if (args.browser ?? host.stdout.isTTY) openBrowser(url, host.env);
      },
    });
  },
});
