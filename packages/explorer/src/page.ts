// One HTML file that holds the data, the code and the styles, and may load nothing else.

import { createHash } from "node:crypto";
import { script, style } from "whorl:browser-code";
import type { DataMask } from "@whorl/core";
import type { DocsSite } from "./site.ts";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' fill='none' stroke='%236d5ce8' stroke-width='2.4' stroke-linecap='round'%3E%3Cpath d='M12 12a2 2 0 0 1 4 0a4 4 0 0 1-8 0a6.5 6.5 0 0 1 13 0a9 9 0 0 1-18 0'/%3E%3C/svg%3E";

function sourceHash(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** Users' text is all in the JSON, where no `<` is left to end the element. */
export function renderPage(site: DocsSite, mask: DataMask): string {
  const json = mask.json(site);
  const policy = `default-src 'none'; img-src data:; script-src ${sourceHash(script)}; style-src ${sourceHash(style)}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>whorl docs</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<div id="app"></div>
<script id="site" type="application/json">${json.replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}
