// A project, a hub on loopback and local git repositories, all in one temporary folder.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describeError, type ProjectOptions } from "@whorl/core";
import { Header } from "tar";
import { onTestFinished } from "vitest";
import { packagesRenderer } from "../../project/src/index.ts";
import { type DepsOptions, runDeps } from "../src/index.ts";

type Files = Record<string, string>;
type Given = Partial<DepsOptions> & { vars?: string };
type Route = string | Buffer | ((response: ServerResponse, request: IncomingMessage) => void);

/** Writes entries exactly as given, however hostile. */
export function tarball(entries: Record<string, string | { link: string }>): Buffer {
  const blocks = Object.entries(entries).flatMap(([path, content]) => {
    const body = Buffer.from(typeof content === "string" ? content : "");
    const kind =
      typeof content === "string"
        ? { type: "File" as const }
        : { type: "SymbolicLink" as const, linkpath: content.link };
    const header = Buffer.alloc(512);
    new Header({ path, size: body.length, mode: 0o644, mtime: new Date(0), ...kind }).encode(header);
    return [header, body, Buffer.alloc((512 - (body.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

function answer(route: Route | undefined, response: ServerResponse, request: IncomingMessage): void {
  if (typeof route === "function") route(response, request);
  else response.writeHead(route === undefined ? 404 : 200).end(route);
}

export async function serve() {
  const routes = new Map<string, Route>();
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(routes.get(request.url ?? ""), response, request);
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** The path gets these answers first, one for each request. */
  const first = (path: string, ...answers: Route[]): void => {
    const usual = routes.get(path);
    routes.set(path, (response, request) => answer(answers.shift() ?? usual, response, request));
  };
  return { routes, requests, first, host, url: `http://${host}` };
}

export async function createWorld() {
  const root = mkdtempSync(join(tmpdir(), "whorl-deps-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const hub = await serve();
  const projectDir = join(root, "shop");
  const warnings: string[] = [];
  const write = (files: Files, folder = projectDir): void => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  };
  const options: DepsOptions = {
    projectDir,
    projectName: "shop",
    packagesPath: "dbt_packages",
    render: (text) => text,
    dbtVersions: ["1.11.0"],
    signal: new AbortController().signal,
    warn: (_name, message) => warnings.push(message),
    env: { PATH: process.env.PATH, DBT_PACKAGE_HUB_URL: hub.url, WHORL_ALLOWED_HOSTS: "127.0.0.1" },
  };
  const deps = ({ vars, ...given }: Given = {}) => {
    const env = { ...options.env, ...given.env };
    const render = packagesRenderer({ projectDir, vars } as ProjectOptions, env, () => {}).value;
    return runDeps({ ...options, render, ...given, env });
  };
  write({ "dbt_project.yml": "name: shop" });
  return {
    root,
    hub,
    projectDir,
    options,
    warnings,
    write,
    deps,
    require: (...packages: object[]) => write({ "packages.yml": JSON.stringify({ packages }) }),
    read: (path: string) => readFileSync(join(projectDir, path), "utf8"),
    list: (path = "dbt_packages") => readdirSync(join(projectDir, path)).sort(),
    failure: (options?: Given) => deps(options).then(() => "no failure", describeError),
    versions: async (options?: Given) =>
      Object.fromEntries((await deps(options)).packages.map(({ name, version }) => [name, version])),

    /** Each release's archive has a VERSION file. */
    publish(name: string, releases: Record<string, object>, record: object = {}): void {
      const versions = Object.entries(releases).map(([version, release]) => {
        const path = `/files/${name}/${version}`;
        hub.routes.set(path, tarball({ "top/dbt_project.yml": `name: ${name}`, "top/VERSION": version }));
        return [version, { name, packages: [], downloads: { tarball: hub.url + path }, ...release }];
      });
      const body = { name, namespace: "acme", versions: Object.fromEntries(versions), ...record };
      hub.routes.set(`/api/v1/acme/${name}.json`, JSON.stringify(body));
    },

    repository(name: string) {
      const path = join(root, name);
      mkdirSync(path, { recursive: true });
      const settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
      const git = (...args: string[]) =>
        execFileSync("git", [...settings, ...args], { cwd: path, encoding: "utf8" }).trim();
      git("init", "--quiet", "--initial-branch=main");
      const commit = (files: Files): string => {
        write(files, path);
        git("add", "--all");
        git("commit", "--quiet", "--message=Change");
        return git("rev-parse", "HEAD");
      };
      return { path, git, commit };
    },
  };
}
