import fc from 'fast-check';
import { expect } from 'vitest';
import { AetherError } from '../../src/common/errors.ts';

/** For a longer search, set `SEED`, and `TIMES` to multiply the runs. */
export function seeded(runs: number) {
  return { seed: Number(process.env.SEED ?? 12), numRuns: runs * Number(process.env.TIMES ?? 1) };
}

const PIECES = [
  ...'\0\r\n\t "\'`\\,;|<>[]{}()*_#$&-.:=/0é😀\uFEFF\u2028',
  ...['\n\n', '```', '-->', '-1', '1e999', '9'.repeat(40), 'null', '__proto__', 'constructor', '\\ud800'],
];

const change = fc.record({
  at: fc.noBias(fc.nat()),
  removed: fc.constantFrom(0, 0, 1, 1, 2, 8, 40),
  /** A number copies some of the sample itself, from that place. */
  added: fc.oneof(fc.constantFrom('', ...PIECES), fc.noBias(fc.nat())),
});
const changes = fc.array(change, { minLength: 1, maxLength: 4 });

/** One of the samples, with a few of its characters changed; or now and then mere noise. */
export function damagedText(...samples: string[]) {
  const changed = fc.tuple(fc.constantFrom(...samples), changes).map(([sample, all]) => {
    const characters = [...sample];
    for (const { at, removed, added } of all) {
      const copied = typeof added === 'string' ? added : characters.slice(added % sample.length).slice(0, 20);
      characters.splice(at % (characters.length + 1), removed, ...copied);
    }
    return characters.join('');
  });
  const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));
  return fc.oneof({ arbitrary: changed, weight: 9 }, { arbitrary: noise, weight: 1 });
}

/** One of the samples, with bytes overwritten or its end cut off; or now and then mere noise. */
export function damagedBytes(...samples: Uint8Array[]) {
  const writes = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const end = fc.oneof({ arbitrary: fc.constant(-1), weight: 7 }, { arbitrary: fc.nat(), weight: 1 });
  const changed = fc.tuple(fc.constantFrom(...samples), writes, end).map(([sample, all, cut]) => {
    const bytes = new Uint8Array(sample);
    for (const [at, value] of all) bytes[at % bytes.length] = value;
    return cut < 0 ? bytes : bytes.slice(0, cut % bytes.length);
  });
  return fc.oneof({ arbitrary: changed, weight: 9 }, { arbitrary: fc.uint8Array(), weight: 1 });
}

function pathsIn(value: unknown): string[][] {
  const inner = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return inner.flatMap(([key, part]) => [[key], ...pathsIn(part).map((path) => [key, ...path])]);
}

/** The JSON of the sample, damaged as text or with another value in one place. */
export function damagedJson(sample: object) {
  const other = fc.oneof(fc.constantFrom(undefined, ...PIECES), fc.jsonValue({ maxDepth: 1 }));
  const replaced = fc.tuple(fc.constantFrom(...pathsIn(sample)), other).map(([path, value]) => {
    const copy = structuredClone(sample);
    path.slice(0, -1).reduce((part, key) => part[key], copy)[path.at(-1)] = value;
    return JSON.stringify(copy);
  });
  return fc.oneof(replaced, damagedText(JSON.stringify(sample, null, 1)));
}

/** Each input is taken or clearly refused, and some are taken, so the search got past the first check. */
export async function expectTakenOrRefused<Input>(
  inputs: fc.Arbitrary<Input>,
  take: (input: Input) => unknown,
  { runs, refusals }: { runs: number; refusals: string[] },
) {
  let taken = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await take(input);
      taken++;
    } catch (error) {
      if (!(error instanceof AetherError && refusals.includes(error.code))) throw error;
    }
  });
  await fc.assert(property, seeded(runs));
  expect(taken).toBeGreaterThan(0);
}
