import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Conduit } from '../../src/common/supervisor/conduit.ts';
import { bytesFrame, readFrames } from '../../src/common/supervisor/frames.ts';
import { withoutSignIns } from '../../src/server/ssh/sign-ins.ts';
import { packetOf, readPackets } from '../../src/supervisor/sftp/packets.ts';

const SEEDED = { seed: 22, numRuns: 200 };
const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

function cut(bytes: Buffer, lengths: number[]) {
  const pieces: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1)?.length ?? 0)
    pieces.push(bytes.subarray(at, at + (lengths[pieces.length % lengths.length] ?? 1)));
  return Readable.from(pieces);
}

test('a sign-in is blanked in Cookie headers and nowhere else, however the stream is cut', async () => {
  const cookie = (letter: string) => `aether_session=aether_ses_${letter.repeat(43)}`;
  await fc.assert(
    fc.asyncProperty(sizes, fc.nat(400), async (lengths, padding) => {
      const request = (letter: string) =>
        `POST / HTTP/1.1\r\nCookie: a=${'b'.repeat(padding)}; ${cookie(letter)}; c=d\r\n\r\né ${cookie('S')}\r\n`;
      const passed = await buffer(cut(Buffer.from(request('S').repeat(2)), lengths).pipe(withoutSignIns()));
      expect(String(passed)).toBe(request('x').repeat(2));
    }),
    SEEDED,
  );
});

test('SFTP packets are read whole, however the stream is cut', async () => {
  await fc.assert(
    fc.asyncProperty(sizes, fc.array(fc.uint8Array({ maxLength: 200 })), async (lengths, bodies) => {
      const packets = bodies.map((body) => Buffer.concat(packetOf(6, [body])));
      const read = await Readable.from(readPackets(cut(Buffer.concat(packets), lengths))).toArray();
      expect(read).toEqual(packets.map((packet) => packet.subarray(4)));
    }),
    SEEDED,
  );
});

test('a conduit keeps no more than its window of what a sandbox sends unasked', async () => {
  const conduit = new Conduit(new PassThrough());
  const flood = Readable.from(Array(100).fill(bytesFrame(Buffer.alloc(100_000))));
  await expect(conduit.messages(readFrames(flood, 1e6)).next()).rejects.toThrow('More was sent');
  expect(conduit.data.readableLength).toBeLessThan(2.5e6);
});
