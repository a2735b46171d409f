import { expect, test } from 'vitest';
import { plainText } from '../../src/supervisor/terminal/recording.ts';

test.each([
  ['keyboard protocols', '\x1b[>4;0m\x1b[>7u\x1b[<u\x1b[=1;1udone'],
  ['cursor shapes and saves', '\x1b[2 q\x1b7\x1b(B\x1b=done\x1b8'],
  ['colours with colons', '\x1b[38:2::1:2:3mdone\x1b[4:3m'],
  ['a title', '\x1b]0;✳ Fix the (login) page\x07done'],
  ['a link', '\x1b]8;;https://example.com/a b\x1b\\done\x1b]8;;\x1b\\'],
  ['an image', '\x1b_Ga=T;AAAA\x1b\\\x1bPq#0;2\x1b\\done'],
  ['a line that was written over', '10%\r\x1b[Kdone\r'],
])('a log as text has nothing of %s', (_, recording) => {
  expect(plainText(recording)).toBe('done');
});

test('a string that is never ended takes no more than its line', () => {
  expect(plainText('\x1b]0;title\r\nnext\r\n')).toBe('\nnext\n');
});
