// A PostgreSQL cluster in a temporary folder, with TLS and passwords; and PgBouncer in front of it, where that is installed.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freePorts, HOST, launch, SetupError } from "./process.mjs";

const DEBIAN = "/usr/lib/postgresql";

function find(program) {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [
    ...versions.map((each) => join(DEBIAN, each, "bin")),
    ...process.env.PATH.split(delimiter),
    "/usr/sbin",
  ];
  return folders.map((folder) => join(folder, program)).find(existsSync);
}

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  return { uid, gid };
}

export function checkPostgres() {
  if (!find("initdb")) throw new SetupError("PostgreSQL is not installed. On Debian: apt-get install postgresql");
}

export async function startPostgres({ dir, password, certificate, key }, stops) {
  const home = join(dir, "postgres");
  const [data, as] = [join(home, "data"), { ...account(), cwd: home }];
  const own = (path) => as.uid && chownSync(path, as.uid, as.gid);
  mkdirSync(home);
  own(home);
  const file = (name, content) => {
    writeFileSync(join(home, name), content, { mode: 0o600 });
    own(join(home, name));
    return join(home, name);
  };
  const access = ["-U", "admin", "-A", "scram-sha-256", "--pwfile", file("password", password)];
  execFileSync(find("initdb"), ["-D", data, ...access, "-E", "UTF8", "--no-locale", "--no-sync"], as);
  const setup = [
    `create role whorl login createrole password '${password}'`,
    `create role analyst login password '${password}'`,
    "create database warehouse owner whorl",
    "grant create on database warehouse to analyst",
  ];
  execFileSync(find("postgres"), ["--single", "-F", "-D", data, "postgres"], {
    ...as,
    stdio: "pipe",
    input: `${setup.join("\n")}\n`,
  });

  const [port, poolerPort] = await freePorts(2);
  const settings = {
    ...{
      port,
      listen_addresses: HOST,
      unix_socket_directories: "",
      max_connections: 300,
      fsync: "off",
      timezone: "UTC",
    },
    ...{ ssl: "on", ssl_cert_file: certificate, ssl_key_file: file("key.pem", readFileSync(key)) },
  };
  const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const log = join(dir, "postgres.log");
  await launch(stops, find("postgres"), ["-D", data, ...args], {
    ...as,
    log,
    ready: "ready to accept",
    signal: "SIGQUIT",
  });
  if (!find("pgbouncer")) return { port };

  const pooler = `[databases]
warehouse = host=${HOST} port=${port}
[pgbouncer]
listen_addr = ${HOST}
listen_port = ${poolerPort}
unix_socket_dir =
pool_mode = transaction
auth_type = scram-sha-256
auth_file = ${file("users.txt", `"whorl" "${password}"`)}
`;
  const options = { ...as, log: join(dir, "pgbouncer.log"), ready: "process up", signal: "SIGKILL" };
  await launch(stops, find("pgbouncer"), [file("pgbouncer.ini", pooler)], options);
  return { port, poolerPort };
}
