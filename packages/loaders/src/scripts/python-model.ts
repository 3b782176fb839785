// Runs a Python model in its engine's host program, and answers what that asks for.
import { createInterface } from "node:readline";
import { type JsonObject, WhorlError } from "@whorl/core";
import { type Launch, launch } from "./child.ts";

/** The host's last words, after an exception. */
interface Failure {
  readonly kind: "failure";
  readonly message: string;
  /** The traceback, outermost call first. */
  readonly frames: readonly string[];
  /** The innermost line of it that is the model's. */
  readonly line: number | null;
  /** The module that could not be imported. */
  readonly module: string | null;
  readonly python: string;
}

const SHOWN_FRAMES = 8;

function errorOf(
  { message, frames, line, module, python }: Failure,
  { script, projectDir }: Launch,
  cause?: WhorlError,
): WhorlError {
  // One frame says no more than the error's place does.
  const trace = frames.length > 1 ? `\nTraceback, the latest call last:\n${frames.slice(-SHOWN_FRAMES).join("")}` : "";
  const text = `${message}${trace}`.replaceAll(`${projectDir}/`, "").trimEnd();
  const hint = `${python} has no module ${module}. Install it there, name another Python in WHORL_PYTHON, or list its folder in the profile's module_paths.`;
  const place = { file: script, line: line ?? undefined };
  return new WhorlError("PYTHON_FAILED", text, { place, hint: module ? hint : cause?.hint, cause });
}

/** A `WhorlError` that `answer` throws is raised in the model, and unless that catches it, is the cause of its failure. */
export async function runPythonHost<Request extends { readonly kind: string }>(
  how: Launch,
  answer: (request: Request) => Promise<JsonObject>,
): Promise<void> {
  const child = launch("model", how);
  const requests = createInterface({ input: child.output });
  const close = (): void => requests.close();
  child.finished.then(close, close);
  let refused: WhorlError | undefined;
  const refusal = (error: unknown): JsonObject => {
    if (!(error instanceof WhorlError)) throw error;
    refused = error;
    return { error: error.message };
  };
  try {
    for await (const line of requests) {
      const request: Request | Failure = JSON.parse(line);
      if (request.kind === "failure") {
        const failure = request as Failure;
        throw errorOf(failure, how, refused?.message === failure.message ? refused : undefined);
      }
      child.answers.write(`${JSON.stringify(await answer(request as Request).catch(refusal))}\n`);
    }
    await child.finished;
  } finally {
    child.stop();
  }
}
