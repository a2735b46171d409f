import { expect, test } from 'vitest';
import { cut } from '../../src/server/rooms/cutting.ts';
import { seededRandom } from './typists.ts';

const wordsOf = (text: string) => text.split(/\s+/).filter(Boolean);

test('passages hold every word whole and in order through any edits, and an edit rewrites few of them', () => {
  const random = seededRandom(20270102);
  const words = (count: number) =>
    Array.from({ length: count }, () => `w${random(1e6)}`).join(random(2) ? ' ' : '\n');
  let text = words(5000);
  let passages = cut(text, []);
  let rewritten = 0;
  for (let edit = 0; edit < 300; edit++) {
    const at = [0, text.length, random(text.length), random(text.length)][random(4)];
    const isLarge = random(10) === 0;
    text = text.slice(0, at) + words(random(isLarge ? 600 : 3)) + text.slice(at + random(isLarge ? 5000 : 3));
    const next = cut(text, passages);
    rewritten += next.filter((passage) => !passages.includes(passage)).length;
    passages = next;
    expect(passages.flatMap((passage) => wordsOf(passage.text)).join()).toBe(wordsOf(text).join());
    expect(
      passages.every(({ position }, n) => (n === 0 ? position === 0 : position > passages[n - 1].position)),
    ).toBe(true);
  }
  expect(passages.length).toBeGreaterThan(15);
  expect(rewritten / 300).toBeLessThan(3);
  expect(cut(' ', passages)).toEqual([{ position: 0, text: '' }]);
});
