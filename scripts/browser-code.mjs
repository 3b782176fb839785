// Supplies the module "whorl:browser-code": the docs page's script and styles, as two strings.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const NAME = "whorl:browser-code";

async function contents() {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("../packages/explorer/browser/main.tsx", import.meta.url))],
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    target: ["chrome123", "firefox120", "safari17.5"],
    logLevel: "warning",
  });
  const text = (ending) => JSON.stringify(outputFiles.find(({ path }) => path.endsWith(ending)).text);
  // Within a script element, "<!--" changes how HTML is parsed. It can only be in a string or a pattern.
  const script = text(".js").replaceAll("<!--", "\\\\x3c!--");
  return `export const script = ${script};\nexport const style = ${text(".css")};`;
}

export const esbuildPlugin = {
  name: NAME,
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^${NAME}$`) }, ({ path }) => ({ path, namespace: NAME }));
    onLoad({ filter: /./, namespace: NAME }, async () => ({ contents: await contents() }));
  },
};
