// Lends out up to a fixed number of sessions, opening each only when it is first needed.

export class Pool<T> {
  readonly #open: () => Promise<T>;
  readonly #idle: T[] = [];
  readonly #waiting: (() => void)[] = [];
  #free: number;
  /** Idle or lent. */
  readonly members = new Set<T>();

  constructor(size: number, open: () => Promise<T>) {
    this.#free = size;
    this.#open = open;
  }

  async take(): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      const member = this.#idle.pop() ?? (await this.#open());
      this.members.add(member);
      return member;
    } catch (error) {
      this.#vacate();
      throw error;
    }
  }

  give(member: T): void {
    this.#idle.push(member);
    this.#vacate();
  }

  /** Frees the place of a member that its borrower has closed. */
  discard(member: T): void {
    this.members.delete(member);
    this.#vacate();
  }

  #vacate(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
  }
}
