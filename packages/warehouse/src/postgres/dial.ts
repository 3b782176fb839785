// Reaches the server: to open a connection, or to cancel what one is running.
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, WhorlError } from "@whorl/core";
import { Client, type ClientConfig, DatabaseError, type QueryResult } from "pg";
import { throwIfCancelled } from "../shared/waiting.ts";
import { PreparedQueries } from "./prepared.ts";
import type { PostgresProfile } from "./profile.ts";

/** What the server gave the connection to cancel its statements by; pg's types leave it out. */
type Keyed = Client & { readonly processID: number; readonly secretKey: number };

export interface ServerConnection {
  readonly client: Client;
  /** Whether a pooler stands in between, which answers with a process id of its own making. */
  readonly pooled: boolean;
  readonly prepared: PreparedQueries;
  readonly version: number;
  readonly pid: number;
  /** The server's transactions and its clock, in seconds, as the connection was opened. */
  readonly snapshot: string;
  readonly openedAt: number;
}

/** Too many connections, or a server that is starting, stopping or out of reach for now. */
const PASSING = /^(53300|57P0[123]|ECONN\w+|ETIMEDOUT|EAI_AGAIN|E(HOST|NET)UNREACH)$|terminated|timeout expired/;
/** The first whose catalog has all that whorl reads. */
const OLDEST = 14;
const CANCEL_REQUEST = 80_877_102;

/** Without the check, a server goes on with a dead client's statement, and holds its locks until that ends. */
const SETUP = `select pg_backend_pid() as pid, current_setting('server_version_num') as version,
  pg_current_snapshot() as snapshot, extract(epoch from statement_timestamp()) as opened_at,
  set_config('DateStyle', 'ISO', false), set_config('extra_float_digits', '1', false),
  (select set_config(name, '1000', false) from pg_settings
   where name = 'client_connection_check_interval' and version() ~* 'linux|darwin|bsd')`;

async function open(config: ClientConfig, setup: readonly string[]): Promise<ServerConnection> {
  const client = new Client({ ...config, types: { getTypeParser: () => String } });
  // A statement that is running gets the error too, and an idle connection is found dead by its `end`.
  client.on("error", () => {});
  try {
    await client.connect();
    const [{ rows }] = [await client.query([SETUP, ...setup].join(";\n"))].flat() as [QueryResult];
    const version = Number(rows[0].version);
    if (version < OLDEST * 10_000) throw new Error(`it is older than version ${OLDEST}, which whorl needs`);
    const [pid, snapshot, openedAt] = [Number(rows[0].pid), String(rows[0].snapshot), Number(rows[0].opened_at)];
    const pooled = pid !== (client as Keyed).processID;
    return { client, pooled, prepared: new PreparedQueries(pooled), version, pid, snapshot, openedAt };
  } catch (error) {
    await client.end();
    throw error;
  }
}

async function openEitherWay({ ways, setup }: PostgresProfile): Promise<ServerConnection> {
  const errors: unknown[] = [];
  for (const way of ways) {
    try {
      return await open(way, setup);
    } catch (error) {
      errors.push(error);
      if (isPassing(error)) break;
    }
  }
  // pg_hba.conf turning one way down, or the server having no TLS, says less than what the other way met.
  const isWrongWay = (error: unknown): boolean =>
    error instanceof DatabaseError ? error.code === "28000" : /not support SSL/.test(messageOf(error));
  throw errors.find((error) => !isWrongWay(error)) ?? errors.at(-1);
}

function isPassing(error: unknown): boolean {
  return PASSING.test((error as NodeJS.ErrnoException).code ?? messageOf(error));
}

export async function dial(profile: PostgresProfile, signal: AbortSignal): Promise<ServerConnection> {
  for (let tries = 1; ; tries++) {
    try {
      return await openEitherWay(profile);
    } catch (error) {
      if (tries > profile.retries || !isPassing(error)) {
        const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error).replace(
          /^SASL: .*password must be a string/,
          "it asks for a password, and the target has none",
        );
        throw new WhorlError("CONNECTION_FAILED", `cannot connect to PostgreSQL at ${profile.address}: ${cause}`, {
          hint: "Check that the server is up, and the target's host, port, dbname, user, password and sslmode in profiles.yml.",
          cause: error,
        });
      }
    }
    await sleep(tries * tries * 500, undefined, { signal }).catch(() => throwIfCancelled(signal));
  }
}

/** The protocol's cancel request, which needs no free connection slot and which poolers pass on. */
export function sendCancel(client: Client): void {
  const { host, port, processID, secretKey } = client as Keyed;
  const request = Buffer.alloc(16);
  for (const [at, value] of [16, CANCEL_REQUEST, processID, secretKey].entries()) request.writeInt32BE(value, at * 4);
  const socket = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.on("error", () => {}).unref();
  socket.write(request);
}
