import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Awareness } from 'y-protocols/awareness';
import * as Y from 'yjs';
import { importMarkdown } from '../../src/common/documents/markdown/import.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { contentOf, readBlocks } from '../../src/common/documents/shared-tree.ts';
import { finish } from '../../src/common/documents/steps.ts';
import { strandedText } from '../../src/common/rooms/outbox.ts';
import { watchOverwritten } from '../../src/web/documents/editor/carrying/overwritten.ts';
import { carryTyping } from '../../src/web/documents/editor/carrying/typing.ts';
import { canonical, copyOf, edit, find, remove } from './drafts.ts';

const LINE = 'Warm the cache before noon';

afterEach(() => vi.useRealTimers());

const send = (from, to) => Y.applyUpdate(to, Y.encodeStateAsUpdate(from, Y.encodeStateVector(to)));
const markdownOf = (doc) => canonical(readBlocks(doc));

/** A typist, whose caret is kept as a place in a shared text, and a peer who rewrites. */
function pair(source = `Top\n\n${LINE}\n`, { isPeer = true } = {}) {
  const { doc } = finish(importMarkdown(source));
  const [typist, peer] = [copyOf(doc), copyOf(doc)];
  // The editor's undo keeps what it deletes.
  peer.gc = false;
  const awareness = new Awareness(typist);
  clearInterval(awareness._checkInterval);
  if (isPeer) awareness.states.set(peer.clientID, {});
  let caret = { text: contentOf(typist).get(1).get(0), index: 0 };
  carryTyping(awareness, {
    origin: null,
    caret: () => caret,
    moveCaret(place) {
      caret = place;
    },
  });
  return {
    typist,
    peer,
    type(words, index = caret.index) {
      caret.text.insert(index, words);
      caret = { text: caret.text, index: index + words.length };
    },
    meet() {
      send(peer, typist);
      send(typist, peer);
      expect(markdownOf(peer)).toBe(markdownOf(typist));
      return markdownOf(typist);
    },
  };
}

const at = (tr) => find(tr, 'Warm');
const toHeading = (tr) => tr.setBlockType(at(tr), at(tr), schema.nodes.heading);
const toQuote = (tr) => tr.wrap(tr.doc.resolve(at(tr)).blockRange(), [{ type: schema.nodes.blockquote }]);
const splitBefore = (word) => (tr) => tr.split(find(tr, word));
const join = (tr) => tr.join(at(tr) - 1);

describe('typing and the caret follow a block that a peer rewrites unawares', () => {
  test.each([
    ['a heading', toHeading, 14, 'Top\n\n# Warm the cache seen new! before noon\n'],
    ['a quote', toQuote, 26, 'Top\n\n> Warm the cache before noon seen new!\n'],
    ['a join', join, 4, 'TopWarm seen new! the cache before noon\n'],
    ['a split above', splitBefore('cache'), 21, 'Top\n\nWarm the\n\ncache before seen new! noon\n'],
    ['a split above its end', splitBefore('cache'), 26, 'Top\n\nWarm the\n\ncache before noon seen new!\n'],
    ['a split below', splitBefore('before'), 8, 'Top\n\nWarm the seen new! cache\n\nbefore noon\n'],
  ])('%s', (_, rewrite, index, expected) => {
    const { typist, peer, type, meet } = pair();
    type(' seen', index);
    send(typist, peer);
    const before = Y.encodeStateVector(typist);
    type(' new');
    const unseen = Y.encodeStateAsUpdate(typist, before);
    edit(peer, rewrite);
    meet();
    type('!');
    expect(meet()).toBe(expected);
    expect(strandedText(typist, [unseen], [])).toBe('');
  });
});

test('wherever it is split or retyped, the text reads as if the two had taken turns', () => {
  const place = fc.integer({ min: 1, max: LINE.length });
  const words = fc.constantFrom(
    '',
    'X',
    ' the ',
    'e',
    '😀',
    ' a longer stretch of several words, typed offline ',
  );
  const property = fc.property(
    place,
    words,
    words,
    fc.option(fc.nat(), { freq: 3 }),
    (index, seen, unseen, cut) => {
      const { typist, peer, type, meet } = pair();
      type(seen, index);
      send(typist, peer);
      type(unseen);
      const known = [...(LINE.slice(0, index) + seen + LINE.slice(index))];
      const offset = known.slice(0, 1 + (cut % (known.length - 1))).join('').length;
      edit(peer, (tr) => (cut === null ? tr.setBlockType(6, 6, schema.nodes.heading) : tr.split(6 + offset)));
      meet();
      const text = readBlocks(typist).map((block) => block.textContent);
      expect(text.join('')).toBe(`Top${LINE.slice(0, index)}${seen}${unseen}${LINE.slice(index)}`);
      expect(text.filter(Boolean)).toHaveLength(cut === null ? 2 : 3);
    },
  );
  fc.assert(property, { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 200) });
});

test('what the server leaves out of a block, as a restore does, stays out', () => {
  const { peer, type, meet } = pair(undefined, { isPeer: false });
  type(' today', LINE.length);
  edit(peer, toHeading);
  expect(meet()).toBe(`Top\n\n# ${LINE}\n`);
});

describe('the rewriter is shown what a typist had written', () => {
  test.each([
    ['if the typist has left', toHeading, false, [['today']]],
    ['if the block was deleted', remove(1), true, [['today']]],
    ['unless the typist put it back', toHeading, true, []],
  ])('%s', (_, rewrite, isPresent, told) => {
    vi.useFakeTimers();
    const { typist, peer, type, meet } = pair();
    const tell = vi.fn();
    watchOverwritten(peer, tell);
    type(' today', LINE.length);
    edit(peer, rewrite);
    send(typist, peer);
    if (isPresent) meet();
    vi.runAllTimers();
    expect(tell.mock.calls).toEqual(told);
  });
});
