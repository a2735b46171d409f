import type { Node } from '@tiptap/pm/model';
import { Plugin } from '@tiptap/pm/state';
import { Mapping, StepMap } from '@tiptap/pm/transform';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { nameOf } from '../../../common/documents/schema.ts';
import { changeBetween } from './changes.ts';
import type { tokensOf } from './highlighter.ts';
import { afterPaint, isLong } from './long-documents.ts';

/** A longer block is generated, and colouring it at each keystroke would slow typing. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;

function languageOf(node: Node): string {
  if (nameOf(node) === 'frontMatter') return 'yaml';
  return nameOf(node) === 'codeBlock' ? (/^[\w+#-]+/.exec(node.attrs.info)?.[0] ?? '') : '';
}

/** Colours code that names its language. The highlighter is fetched when the first such block appears. */
export function highlighting(): Plugin {
  let highlight: typeof tokensOf | undefined;
  let wanted = false;

  const recolour = (set: DecorationSet, doc: Node, from: number, to: number): DecorationSet => {
    const stale: Decoration[][] = [];
    const fresh: Decoration[][] = [];
    doc.nodesBetween(from, to, (node, position) => {
      if (!node.isTextblock) return nameOf(node) !== 'table';
      stale.push(set.find(position + 1, position + node.nodeSize - 1));
      const language = node.content.size <= MAX_HIGHLIGHTED_LENGTH && languageOf(node);
      if (!language) return false;
      wanted = true;
      const start = position + 1;
      const tokens = highlight?.(node.textContent, language) ?? [];
      fresh.push(
        tokens.map((token) =>
          Decoration.inline(start + token.from, start + token.to, { 'data-token': token.kind }),
        ),
      );
      return false;
    });
    return set.remove(stale.flat()).add(doc, fresh.flat());
  };

  const plugin: Plugin<DecorationSet> = new Plugin({
    state: {
      init: (_config, { doc }) => recolour(DecorationSet.empty, doc, 0, doc.content.size),
      apply(transaction, set, before, { doc }) {
        if (transaction.getMeta(plugin)) return recolour(DecorationSet.empty, doc, 0, doc.content.size);
        const change = transaction.docChanged && changeBetween(before.doc, doc);
        if (!change) return set;
        const { from, oldTo, newTo } = change;
        const moved = set.map(new Mapping([new StepMap([from, oldTo - from, newTo - from])]), doc);
        return recolour(moved, doc, from, newTo);
      },
    },
    props: { decorations: (state) => plugin.getState(state) },
    view(view) {
      let requested = false;
      const load = async (): Promise<void> => {
        if (!wanted || requested) return;
        requested = true;
        if (isLong(view.state)) await afterPaint();
        // While the server is away the code stays plain, which is no cause to disturb the writer.
        highlight = (await import('./highlighter.ts').catch(() => undefined))?.tokensOf;
        if (!view.isDestroyed) view.dispatch(view.state.tr.setMeta(plugin, true));
      };
      void load();
      return { update: load };
    },
  });
  return plugin;
}
