import { SerializeAddon } from '@xterm/addon-serialize';
import headless from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeptScreen } from '../../src/supervisor/terminal/screen.ts';

const SIZE = { cols: 12, rows: 4 };
const SCROLLBACK = 5;

const plain = fc.constantFrom(
  ...['word ', '日本', 'a line that has to wrap', '\t', '\b', '\r', '\n', '\x1b[K'],
  ...['\x1b[31m', '\x1b[1;44m', '\x1b[38:5:99m', '\x1b[0m', '\x1b[m', '\x1b[22m'],
  ...['\r\n', 'one\r\ntwo\r\n', 'x\r\n'.repeat(7)],
);
const other = fc.constantFrom(
  ...['\x1b[H', '\x1b[3;5H', '\x1b[2A', '\x1b[2J', '\x1b7', '\x1b8', '\x1b(0', '\x1b(B'],
  ...['\x1b[2;3r', '\x1b[r', '\x1b[?1049h', '\x1b[?1049l', '\x1b[?7l', '\x1b[?7h'],
);
const piece = fc.oneof(
  { arbitrary: fc.array(plain, { maxLength: 6 }).map((parts) => parts.join('')), weight: 12 },
  { arbitrary: other, weight: 1 },
);

test('a screen that skips what scrolls away is the screen that drew everything', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { minLength: 20, maxLength: 80 }), async (pieces) => {
      const screen = new KeptScreen(SIZE, SCROLLBACK);
      for (const text of pieces) screen.write(text);

      const whole = new headless.Terminal({ ...SIZE, scrollback: SCROLLBACK, allowProposedApi: true });
      const serializer = new SerializeAddon();
      whole.loadAddon(serializer);
      await new Promise<void>((resolve) => whole.write(pieces.join(''), resolve));
      const expected = serializer.serialize();
      expect(screen.snapshot().data.slice(0, expected.length)).toBe(expected);
    }),
    { seed: 4, numRuns: 300 },
  );
});
