// A search leads to its passage: `?find=` scrolls to the block that holds most of the words, and marks them there.
import { useSearch } from '@tanstack/react-router';
import type { Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { Plugin, PluginKey, TextSelection } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { useEffect } from 'react';
import { searchPattern } from '../shell/index.ts';
import { afterPaint } from './editor/long-documents.ts';
import { reveal } from './editor/reveal.ts';

interface Range {
  from: number;
  to: number;
}

const key = new PluginKey<DecorationSet>('found-words');

/** The marks go at the first edit. */
export function foundWords(): Plugin {
  return new Plugin<DecorationSet>({
    key,
    state: {
      init: () => DecorationSet.empty,
      apply: (transaction, set) =>
        transaction.getMeta(key) ?? (transaction.docChanged ? DecorationSet.empty : set),
    },
    props: { decorations: (state) => key.getState(state) },
  });
}

function bestPassage(doc: Node, search: string): Range[] {
  const pattern = searchPattern(search);
  const phrase = search.toLowerCase();
  let best = { score: 0, ranges: [] as Range[] };
  doc.descendants((block, position) => {
    if (!block.isTextblock) return true;
    const text = block.textBetween(0, block.content.size, '', ' ');
    const matches = [...text.matchAll(pattern)];
    const score =
      new Set(matches.map(([word]) => word.toLowerCase())).size + Number(text.toLowerCase().includes(phrase));
    const start = position + 1;
    if (score > best.score)
      best = {
        score,
        ranges: matches.map(({ 0: word, index }) => ({
          from: start + index,
          to: start + index + word.length,
        })),
      };
    return false;
  });
  return best.ranges;
}

async function show({ view }: Editor, search: string): Promise<void> {
  const { doc, tr } = view.state;
  const ranges = bestPassage(doc, search);
  if (!ranges[0]) return;
  const marks = ranges.map(({ from, to }) =>
    Decoration.inline(from, to, { nodeName: 'mark', 'data-kind': 'found' }),
  );
  view.dispatch(
    tr.setSelection(TextSelection.create(doc, ranges[0].from)).setMeta(key, DecorationSet.create(doc, marks)),
  );
  // The blocks around it get their true heights only once they have been in sight.
  for (let pass = 0; pass < 3; pass++) {
    const mark = view.dom.querySelector('[data-kind="found"]');
    if (mark) reveal(mark, 'center');
    await afterPaint();
  }
}

export function FoundWords({ editor }: { editor: Editor }): null {
  const { find = '' }: { find?: unknown } = useSearch({ strict: false });
  const search = String(find).trim();
  useEffect(() => {
    if (search) void show(editor, search);
  }, [editor, search]);
  return null;
}
