import { Duplex, PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesFrame, jsonFrame, readFrames } from '../../src/common/supervisor/frames.ts';
import { type Runtime, Supervisor } from '../../src/server/sandboxes/index.ts';
import { WholeSequences, withoutQueries } from '../../src/supervisor/terminal/sequences.ts';
import { damagedBytes, damagedJson, expectTakenOrRefused } from '../bad-input/damage.ts';
import { soon } from './rig.ts';

const seeded = { seed: 20_270_102, numRuns: 300 };
const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

function split(bytes: Buffer, sizes: number[]) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1)?.length) {
    pieces.push(bytes.subarray(at, at + sizes[pieces.length % sizes.length]));
  }
  return pieces;
}

test('frames survive being split anywhere', async () => {
  const payloads = fc.array(fc.oneof(fc.uint8Array(), fc.string({ unit: 'grapheme' })));
  await fc.assert(
    fc.asyncProperty(payloads, cuts, async (sent, sizes) => {
      const bytes = Buffer.concat(
        sent.map((one) => (typeof one === 'string' ? jsonFrame(one) : bytesFrame(one))),
      );
      const read = [];
      for await (const frame of readFrames(Readable.from(split(bytes, sizes)), 1000)) {
        read.push(frame.kind === 'json' ? frame.value : new Uint8Array(frame.bytes));
      }
      expect(read).toEqual(sent);
    }),
    seeded,
  );
});

test('however output is split, viewers get all but the queries, in whole sequences', () => {
  const shown = [
    'text',
    '名😀',
    '\r\n',
    '\x1b[1;31m',
    '\x1b[?1049h',
    '\x1b(B',
    '\x1bc',
    '\x1b[2 q',
    '\x1b[u',
  ];
  shown.push('\x1b]0;title?\x07', '\x1b]8;;https://example.com/?a\x1b\\', '\x1b]11;#000\x07');
  const hidden = [
    '\x1b[c',
    '\x1b[>0c',
    '\x1b[6n',
    '\x1b[?6n',
    '\x1b[?2026$p',
    '\x1b[>q',
    '\x1b[?u',
    '\x1b[14t',
  ];
  hidden.push('\x1b]11;?\x1b\\', '\x1b]4;1;?\x07', '\x1b]52;c;aGk=\x07', '\x1bP$qm\x1b\\', '\x1bZ');
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...shown, ...hidden)), cuts, (tokens, sizes) => {
      const sequences = new WholeSequences();
      const pieces = split(Buffer.from(tokens.join('')), sizes).map((piece) =>
        withoutQueries(sequences.take(piece)),
      );
      expect(pieces.join('')).toBe(tokens.filter((token) => shown.includes(token)).join(''));
    }),
    seeded,
  );
});

function supervisorThatSays(...said: Buffer[]) {
  const connect = async () =>
    Duplex.from({ readable: Readable.from(said, { objectMode: false }), writable: new PassThrough() });
  return new Supervisor({ connect } as unknown as Runtime, 'sandbox');
}

test.each([
  ['nothing', []],
  ['an unknown kind of frame', [Buffer.from('HTTP/1.1 200 OK')]],
  ['a length of 4 GB', [Buffer.from([0, 255, 255, 255, 255])]],
  ['text that is not JSON', [Buffer.from([0, 0, 0, 0, 1, 123])]],
  ['an option for a commit', [jsonFrame({ type: 'done', answer: { commit: '--all', notices: [] } })]],
])('an answer of %s is an error', async (_, said) => {
  await expect(supervisorThatSays(...said).ask('commit', {} as never, soon())).rejects.toMatchObject({
    code: 'unavailable',
  });
});

test.each([
  ['an answer', { type: 'done', answer: { commit: 'a'.repeat(40), notices: ['One'] } }],
  ['an event', { type: 'snapshot', cols: 80, rows: 24, data: 'text' }],
])('damage to %s leaves one that makes sense, or an error', (what, said) => {
  const withJson = (json: string) => bytesFrame(Buffer.from(json)).fill(0, 0, 1);
  const streams = fc.oneof(damagedBytes(jsonFrame(said)), damagedJson(said).map(withJson));
  async function hear(bytes: Uint8Array) {
    const supervisor = supervisorThatSays(Buffer.from(bytes));
    if (what === 'an answer')
      expect((await supervisor.ask('commit', {} as never, soon())).commit).toMatch(/^[\da-f]{40}$/);
    else await Readable.from((await supervisor.attach({} as never, soon())).events).toArray();
  }
  return expectTakenOrRefused(streams, hear, { runs: 200, refusals: ['unavailable', 'too_large'] });
});

test('more bytes than were asked for are refused', async () => {
  const supervisor = supervisorThatSays(bytesFrame(Buffer.alloc(60)), bytesFrame(Buffer.alloc(60)));
  await expect(supervisor.read('recording', { format: 'raw' }, 100, soon())).rejects.toMatchObject({
    code: 'too_large',
  });
});
