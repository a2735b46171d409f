// The encoding of SSH's keys and of SFTP's packets (RFC 4251, section 5).

/** A number takes 32 bits and a bigint 64. Text and bytes follow their length. */
export type WireValue = number | bigint | string | Uint8Array;

export function encode(...values: WireValue[]): Buffer {
  return Buffer.concat(values.flatMap(partsOf));
}

/** Bytes are among the parts as they are, uncopied. */
export function partsOf(value: WireValue): Uint8Array[] {
  if (typeof value === 'string') return partsOf(Buffer.from(value));
  if (typeof value === 'object') return [...partsOf(value.length), value];
  const bytes = Buffer.alloc(typeof value === 'number' ? 4 : 8);
  if (typeof value === 'number') bytes.writeUInt32BE(value >>> 0);
  else bytes.writeBigUInt64BE(value);
  return [bytes];
}

/** Reading past the end throws a `RangeError`. */
export class WireReader {
  #rest: Buffer;

  constructor(bytes: Buffer) {
    this.#rest = bytes;
  }

  get isDone(): boolean {
    return this.#rest.length === 0;
  }

  byte(): number {
    return this.#take(1).readUInt8();
  }

  uint32(): number {
    return this.#take(4).readUInt32BE();
  }

  uint64(): number {
    return Number(this.#take(8).readBigUInt64BE());
  }

  bytes(): Buffer {
    return this.#take(this.uint32());
  }

  text(): string {
    return this.bytes().toString();
  }

  #take(length: number): Buffer {
    if (length > this.#rest.length) throw new RangeError('It ends early.');
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }
}
