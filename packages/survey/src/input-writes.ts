// Whether what a node or a check has read was written meanwhile. Its result then belongs to no version.
import { canonicalJson } from "@whorl/core";
import type { ReadSession } from "@whorl/warehouse";
import { listFiles } from "./file-versions.ts";
import { measureAgain, type TablesRead } from "./measure-again.ts";
import { inputsOf } from "./node-inputs.ts";
import { type WritesSince, writesSince } from "./observed.ts";
import type { SurveyScope } from "./scope.ts";
import type { Surveyed } from "./surveyed.ts";
import type { Reader } from "./versions.ts";

export class InputWrites {
  #outsideWrites: string | undefined;

  /** `outsideWrites` is the session's token from before anything was read. */
  constructor(
    private readonly survey: SurveyScope,
    outsideWrites: string | undefined,
  ) {
    this.#outsideWrites = outsideWrites;
  }

  /**
   * Forgets what is known of the tables if another program has written since the last call. Gives a token that stays the same
   * until one does, or undefined where the engine cannot tell.
   */
  async notice(session: ReadSession): Promise<string | undefined> {
    const token = await session.outsideWrites();
    if (token === undefined || token === this.#outsideWrites) return token;
    this.#outsideWrites = token;
    this.survey.versions.forget();
    this.survey.state.forgetStatuses();
    return token;
  }

  /** For each of these nodes, whose inputs have now been read: whether those were still as they were surveyed. */
  async ofNodes(nodes: readonly Surveyed[], reader: Reader): Promise<WritesSince[]> {
    const found = await this.ofTables(
      nodes.map(({ inputs, epoch }) => ({ ...inputs, epoch })),
      reader.session,
    );
    for (const [at, surveyed] of nodes.entries()) {
      if (found[at]?.wereWritten) continue;
      const { inputs } =
        surveyed.epoch === this.survey.versions.epoch ? surveyed : await inputsOf(this.survey, surveyed, reader);
      const differs = canonicalJson(inputs.versions) !== canonicalJson(surveyed.inputs.versions);
      if (differs || (await this.#wereFilesWritten(surveyed, reader.session))) found[at] = { wereWritten: true };
    }
    return found;
  }

  /** For each of these readers, whether its tables have been written since their versions were taken. */
  async ofTables(readers: readonly TablesRead[], session: ReadSession): Promise<WritesSince[]> {
    const isQuiet = (await this.notice(session)) !== undefined;
    const replaced = isQuiet ? [] : await measureAgain(this.survey, session, readers);
    const found = await writesSince(
      session,
      readers.map(({ observed }) => observed ?? []),
    );
    return readers.map(({ leaves, epoch }, at) => {
      const wereWritten =
        this.survey.versions.sources.wereWrittenSince(epoch, leaves) || leaves.some((leaf) => replaced.includes(leaf));
      return wereWritten ? { wereWritten } : (found[at] ?? { wereWritten });
    });
  }

  async #wereFilesWritten({ inputs }: Surveyed, session: ReadSession): Promise<boolean> {
    for (const { pattern, stamp } of inputs.files) {
      if ((await listFiles(this.survey.context, session, pattern)).stamp === stamp) continue;
      this.survey.versions.forget([]);
      return true;
    }
    return false;
  }
}
