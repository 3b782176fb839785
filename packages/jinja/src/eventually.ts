// Work that stays synchronous until a host function returns a promise, and continues from there.

export type Eventually<T> = T | Promise<T>;

/** A generator that pauses with `yield* wait(x)`. It stays synchronous while nothing it waits for is a promise. */
export type Task<T> = Generator<Promise<unknown>, T, unknown>;

export function andThen<T, U>(value: Eventually<T>, next: (value: T) => Eventually<U>): Eventually<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** `try`/`catch` for work that may or may not finish at once. */
export function attempt<T>(work: () => Eventually<T>, recover: (error: unknown) => Eventually<T>): Eventually<T> {
  try {
    const result = work();
    return result instanceof Promise ? result.catch(recover) : result;
  } catch (error) {
    return recover(error);
  }
}

/** Maps the items one after another. */
export function mapInTurn<T, U>(items: readonly T[], map: (item: T) => Eventually<U>, done: U[] = []): Eventually<U[]> {
  while (done.length < items.length) {
    const result = map(items[done.length] as T);
    if (result instanceof Promise) {
      return result.then((value) => {
        done.push(value);
        return mapInTurn(items, map, done);
      });
    }
    done.push(result);
  }
  return done;
}

/** `await` for a task. */
export function* wait<T>(value: Eventually<T>): Task<T> {
  return value instanceof Promise ? ((yield value) as T) : value;
}

export function runTask<T>(task: Task<T>, step: IteratorResult<Promise<unknown>, T> = task.next()): Eventually<T> {
  if (step.done) return step.value;
  return step.value.then(
    (value) => runTask(task, task.next(value)),
    (error) => runTask(task, task.throw(error)),
  );
}

/** For callers whose host functions never return a promise. */
export function expectSync<T>(value: Eventually<T>): T {
  if (!(value instanceof Promise)) return value;
  value.catch(() => undefined);
  throw new Error("A host function returned a promise during a synchronous render.");
}
