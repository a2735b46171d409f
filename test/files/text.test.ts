import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, linesOf, withLines } from '../../src/common/files/text.ts';

const piece = fc.constantFrom('a', 'b', 'é', '😀', ' ', '\n', '\r\n', '\r', '\ufeff', '\u2028');
const text = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));
const seeded = { seed: 9, numRuns: 1000 };

test('a file that is opened and saved keeps every byte, or is not opened', () => {
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 6 }),
    text.map((given) => new TextEncoder().encode(given)),
  );
  fc.assert(
    fc.property(bytes, (given) => {
      const read = decodeText(given);
      if (read !== null) expect(new TextEncoder().encode(withLines(read, linesOf(read)))).toEqual(given);
    }),
    seeded,
  );
  const others = [
    Buffer.from('café', 'latin1'),
    Buffer.from('text', 'utf16le'),
    Buffer.from([0xed, 0xa0, 0x80]),
  ];
  expect(others.map(decodeText)).toEqual([null, null, null]);
});

test('what is saved has the lines that were typed', () => {
  const typed = fc.array(fc.constantFrom('', 'a', 'b', 'new'), { minLength: 1 });
  fc.assert(
    fc.property(
      text,
      typed,
      (original, lines) => void expect(linesOf(withLines(original, lines))).toEqual(lines),
    ),
    seeded,
  );
});

test.each([
  ['\ufeffa\r\nb\r\n', 'a|new|b|', '\ufeffa\r\nnew\r\nb\r\n'],
  ['a\rb', 'a|b|c', 'a\rb\rc'],
  ['a', 'a|b', 'a\nb'],
  ['a\nb\r\nc\nd\r\n', 'top|a|b|new|c|d|', 'top\na\nb\r\nnew\r\nc\nd\r\n'],
  ['a\nb\r\nc\nd', 'a|changed|c|d', 'a\nchanged\r\nc\nd'],
  ['a\nb\r\nc\nd', 'b|c|d', 'b\r\nc\nd'],
])('%j, edited to %s, keeps its endings', (original, lines, saved) => {
  expect(withLines(original, lines.split('|'))).toBe(saved);
});
