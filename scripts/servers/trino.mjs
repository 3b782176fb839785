// A Trino coordinator and a separate worker over Iceberg, Hive and memory catalogs.
// Plain HTTP is open; HTTPS takes a password or a JWT.
import { createPublicKey, pbkdf2Sync, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { freePorts, HOST, launch, SetupError, until } from "./process.mjs";

const PLUGINS = ["iceberg", "hive", "memory", "tpch", "password-authenticators"];
const JAVA_FLAGS = [
  "-Xmx1500m",
  "-Xms1500m",
  "-XX:+UseSerialGC",
  "-XX:TieredStopAtLevel=1",
  "-XX:ReservedCodeCacheSize=400m",
  "-Duser.timezone=UTC",
  "-Djdk.attach.allowAttachSelf=true",
];

const prefix = process.env.WHORL_TRINO_PREFIX ?? "";
const installation = join(prefix, "opt/trino-server");

export function checkTrino() {
  if (prefix && existsSync(installation)) return;
  throw new SetupError(
    "Trino is not installed. Run `micromamba create -y -p DIR -c conda-forge trino-server`, and set WHORL_TRINO_PREFIX=DIR.",
  );
}

async function workerCount(port) {
  const response = await fetch(`http://${HOST}:${port}/v1/node`, { headers: { "X-Trino-User": "whorl" } });
  return response.ok ? (await response.json()).length : 0;
}

export async function startTrino({ dir, password, certificate, key }, stops) {
  const home = join(dir, "trino");
  const file = (path, content) => {
    const lines = () => Object.entries(content).map(([name, value]) => `${name}=${value}\n`);
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : lines().join(""), { mode: 0o600 });
    return join(home, path);
  };
  file("catalog/tpch.properties", { "connector.name": "tpch" });
  file("catalog/warehouse.properties", {
    "connector.name": "iceberg",
    "iceberg.catalog.type": "TESTING_FILE_METASTORE",
    "hive.metastore.catalog.dir": `file://${home}/data`,
  });
  for (const [name, allowsRenames] of Object.entries({ hive: true, hive_no_renames: false })) {
    file(`catalog/${name}.properties`, {
      "connector.name": "hive",
      "hive.metastore": "file",
      "hive.metastore.catalog.dir": `file://${home}/${name}`,
      "hive.security": "legacy",
      "hive.allow-drop-table": true,
      "hive.allow-add-column": true,
      "hive.allow-drop-column": true,
      "hive.allow-rename-column": true,
      "hive.allow-rename-table": allowsRenames,
    });
  }
  // This one keeps grants. Its metastore lets the user `admin` take the role of that name.
  file("catalog/hive_grants.properties", {
    "connector.name": "hive",
    "hive.metastore": "file",
    "hive.metastore.catalog.dir": `file://${home}/hive_grants`,
    "hive.security": "sql-standard",
  });
  file("catalog/memory.properties", { "connector.name": "memory" });
  mkdirSync(join(home, "plugin"));
  for (const name of PLUGINS) symlinkSync(join(installation, "plugin", name), join(home, "plugin", name));

  const [port, tlsPort, workerPort] = await freePorts(3);
  const salt = randomBytes(16);
  const passwords = `whorl:1000:${salt.toString("hex")}:${pbkdf2Sync(password, salt, 1000, 20, "sha1").toString("hex")}`;
  const common = {
    "discovery.uri": `http://${HOST}:${port}`,
    "node.environment": "test",
    "node.bind-ip": HOST,
    "node.internal-address": HOST,
    "plugin.dir": join(home, "plugin"),
    "catalog.config-dir": join(home, "catalog"),
    "internal-communication.shared-secret": randomBytes(32).toString("hex"),
    "http-server.log.enabled": false,
    // The tables are tiny, so a statement's cost is the number of its tasks, and their upkeep once they have ended.
    "task.concurrency": 1,
    "task.info.max-age": "1m",
    "query.min-hash-partition-count": 1,
    "query.max-hash-partition-count": 1,
  };
  const nodes = {
    coordinator: {
      coordinator: true,
      "node-scheduler.include-coordinator": true,
      "http-server.http.port": port,
      "http-server.https.enabled": true,
      "http-server.https.port": tlsPort,
      "http-server.https.keystore.path": file(
        "keystore.pem",
        readFileSync(key, "utf8") + readFileSync(certificate, "utf8"),
      ),
      "http-server.authentication.type": "PASSWORD,JWT",
      "http-server.authentication.allow-insecure-over-http": true,
      "http-server.authentication.jwt.key-file": file(
        "jwt.pem",
        createPublicKey(readFileSync(key)).export({ type: "spki", format: "pem" }),
      ),
      "password-authenticator.config-files": file("passwords.properties", {
        "password-authenticator.name": "file",
        "file.password-file": file("passwords.db", passwords),
      }),
      "query.min-expire-age": "2m",
    },
    worker: { coordinator: false, "http-server.http.port": workerPort },
  };
  // Nothing here is on a cloud, so its libraries must not go looking for one.
  const env = { ...process.env, AWS_EC2_METADATA_DISABLED: "true", NO_GCE_CHECK: "true" };
  const start = ([id, config]) => {
    const args = [
      `-Dconfig=${file(`${id}.properties`, { ...common, ...config, "node.id": id })}`,
      "-cp",
      join(installation, "lib/*"),
    ];
    const options = { cwd: home, env, log: join(dir, `trino-${id}.log`), ready: "SERVER STARTED", signal: "SIGKILL" };
    return launch(stops, join(prefix, "bin/java"), [...JAVA_FLAGS, ...args, "io.trino.server.TrinoServer"], options);
  };
  await Promise.all(Object.entries(nodes).map(start));
  await until(
    async () => (await workerCount(port)) > 0,
    () => false,
    () => "Trino's worker did not join its coordinator.",
  );
  return { port, tlsPort };
}
