// Opens an address in the user's browser. Where there is none, the address that was printed serves.
import { spawn } from "node:child_process";
import type { Environment } from "@whorl/core";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };

export function openBrowser(url: string, env: Environment): void {
  spawn(env.BROWSER || (OPENERS[process.platform] ?? "xdg-open"), [url], { env, stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
