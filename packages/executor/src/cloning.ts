// Lends the publisher to `whorl clone`, which writes relations that no node's lifecycle makes.
import type { StateCache } from "@whorl/state";
import type { Session } from "@whorl/warehouse";
import { type Copy, publishCopy } from "./publish/copies.ts";
import type { Request } from "./request.ts";
import { openSurvey } from "./surveying.ts";
import { Workers } from "./worker.ts";

export interface CopyPublisher {
  readonly session: Session;
  readonly state: StateCache;
  /** Call it under the relation's lock. */
  publish(copy: Copy): Promise<void>;
}

/** `work` may call `use` several times at once. */
export async function withCopyPublisher<T>(
  request: Request,
  work: (use: <R>(each: (publisher: CopyPublisher) => Promise<R>) => Promise<R>) => Promise<T>,
): Promise<T> {
  const first = await request.engine.connect();
  const survey = await openSurvey(request, first).finally(() => first.release());
  const workers = new Workers(request, survey, []);
  try {
    return await work((each) =>
      workers.use((worker) =>
        each({ session: worker.session, state: survey.state, publish: (copy) => publishCopy(worker, copy) }),
      ),
    );
  } finally {
    await workers.close();
  }
}
