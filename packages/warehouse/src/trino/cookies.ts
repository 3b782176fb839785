// The cookies by which a load balancer keeps a client with one coordinator. Each goes back only to the origin that set it.

interface Cookie {
  readonly pair: string;
  readonly expiresAt: number;
}

function expiryOf(attributes: readonly string[]): number {
  const given = (name: string): string | undefined =>
    attributes.find((each) => each.toLowerCase().startsWith(`${name}=`))?.slice(name.length + 1);
  const times = [Date.now() + Number(given("max-age")) * 1000, Date.parse(given("expires") ?? "")];
  return times.find((time) => !Number.isNaN(time)) ?? Infinity;
}

export class Cookies {
  /** By their origin and name. */
  readonly #all: Map<string, Cookie>;
  readonly #parent: Cookies | undefined;

  /** It starts with the `parent`'s cookies and passes its new ones up, but does not take the parent's later ones. */
  constructor(parent?: Cookies) {
    this.#all = new Map(parent ? parent.#all : []);
    this.#parent = parent;
  }

  /** `headers` are the `Set-Cookie` headers of an answer from that address. */
  keep(url: URL, headers: readonly string[]): void {
    for (const header of headers) {
      const [pair = "", ...attributes] = header.split(";").map((part) => part.trim());
      this.#all.set(`${url.origin} ${pair.split("=")[0]}`, { pair, expiresAt: expiryOf(attributes) });
    }
    this.#parent?.keep(url, headers);
  }

  /** Each as `name=value`. */
  toSend(url: URL): string[] {
    return [...this.#all]
      .filter(([key, { expiresAt }]) => key.startsWith(`${url.origin} `) && expiresAt > Date.now())
      .map(([, { pair }]) => pair);
  }
}
