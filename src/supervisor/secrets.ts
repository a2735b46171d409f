// Keeps a workspace's secrets out of what every viewer of a run can read.

const MASK = '•••';
/** Hiding less than this, such as a brace of a JSON key, would blot out the output and protect nothing. */
const SHORTEST_HIDDEN = 4;

let hidden: string[] = [];
const lasting = new Set<string>();

/** A terminal changes line ends, so a secret of several lines is hidden line by line. The longest goes first. */
export function setSecrets(secrets: string[]): void {
  hidden = [...new Set([...secrets, ...lasting])]
    .flatMap((secret) => secret.split(/[\r\n]+/).map((line) => line.trim()))
    .filter((line) => line.length >= SHORTEST_HIDDEN)
    .sort((a, b) => b.length - a.length);
}

/** These stay hidden, whatever is set later. */
export function addSecrets(secrets: string[]): void {
  for (const secret of secrets) lasting.add(secret);
  setSecrets(hidden);
}

export function masked(text: string): string {
  return hidden.reduce((shown, secret) => shown.replaceAll(secret, MASK), text);
}

/** Masks a text that comes in pieces, which may be cut inside a secret. */
export class MaskedStream {
  /** The end of the text, as far as it could be the start of a secret, and how much of that has been given out. */
  #open = '';
  #given = 0;

  get isHolding(): boolean {
    return this.#open.length > this.#given;
  }

  take(piece: string): string {
    const text = masked(this.#open + piece);
    let given = 0;
    while (given < this.#given && text[given] === this.#open[given]) given++;
    const start = Math.min(text.length, ...hidden.map((secret) => startOfOpen(text, secret)));
    this.#open = text.slice(start);
    this.#given = Math.max(0, given - start);
    // A few characters give nothing away, and may be the echo of a key.
    return text.slice(given, start) + (this.#open.length < SHORTEST_HIDDEN ? this.release() : '');
  }

  /** Gives what was held back. If the rest of a secret follows, that rest is still masked. */
  release(): string {
    const held = this.#open.slice(this.#given);
    this.#given = this.#open.length;
    return held;
  }
}

function startOfOpen(text: string, secret: string): number {
  const first = secret.charAt(0);
  let start = text.indexOf(first, text.length - secret.length + 1);
  while (start !== -1 && !secret.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start === -1 ? text.length : start;
}

/** Gives a function that takes a file's bytes piece by piece, and says when they have held a secret. */
export function secretFinder(): (piece: Buffer) => boolean {
  const overlap = Math.max(0, ...hidden.map((secret) => Buffer.byteLength(secret)));
  let end = Buffer.alloc(0);
  return (piece) => {
    const bytes = Buffer.concat([end, piece]);
    end = bytes.subarray(Math.max(0, bytes.length - overlap));
    return hidden.some((secret) => bytes.includes(secret));
  };
}
