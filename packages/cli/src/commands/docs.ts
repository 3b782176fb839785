// `whorl docs generate` and `whorl docs serve`: the project as one web page.
import type { Command } from "../command.ts";
import { projectOptionsOf } from "../flags/invocation.ts";
import { CONNECTION_FLAGS, SELECTION_FLAGS } from "../flags/shared.ts";

const DEFAULT_PORT = 8080;

export const docsGenerate: Command = {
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
    const { withWorkspace } = await import("../workspace/index.ts");
    const { generateDocs } = await import("../docs/generate.ts");
    return withWorkspace(context, generateDocs);
  },
};

export const docsServe: Command = {
  name: "docs serve",
  describe: "Serve the generated page, until interrupted",
  options: {
    port: { type: "integer", describe: `The port (default ${DEFAULT_PORT}); 0 takes any that is free` },
    host: { type: "string", describe: "The address to listen on (default 127.0.0.1)" },
    browser: { type: "boolean", negative: true, describe: "Do not open the page" },
  },
  async run(context): Promise<number> {
    const { args, host, printer } = context;
    const { readProjectSummary } = await import("@whorl/project");
    const { serveDocs } = await import("@whorl/explorer");
    const { openBrowser } = await import("../docs/open-browser.ts");
    await serveDocs({
      dir: readProjectSummary(projectOptionsOf(context), host.env).targetPath,
      host: args.text("host") || "127.0.0.1",
      port: args.integer("port") ?? DEFAULT_PORT,
      signal: host.signal,
      onListening(url) {
        printer.data(`Serving the docs at ${url}`);
        printer.info("Press Ctrl-C to stop.");
        if (args.boolean("browser") ?? host.stdout.isTTY) openBrowser(url, host.env);
      },
    });
    return 0;
  },
};
