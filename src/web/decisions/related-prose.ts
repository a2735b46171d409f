// Lights up the blocks that a decision led to: while it is hovered, or pinned by a click.
import type { Editor } from '@tiptap/core';
import { Plugin, PluginKey } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import styles from './related-prose.module.css';

interface Related {
  hovered: string[];
  pinned: string[];
}

const key = new PluginKey<Related>('relatedProse');

export function relatedProse(): Plugin {
  return new Plugin<Related>({
    key,
    state: {
      init: () => ({ hovered: [], pinned: [] }),
      apply: (transaction, related) => ({ ...related, ...transaction.getMeta(key) }),
    },
    props: {
      decorations(state) {
        const { hovered, pinned } = key.getState(state) as Related;
        if (hovered.length + pinned.length === 0) return null;
        const decorations: Decoration[] = [];
        state.doc.forEach(({ attrs, nodeSize }, from) => {
          const how = pinned.includes(attrs.id) ? 'pinned' : hovered.includes(attrs.id) && 'hovered';
          if (!how) return;
          decorations.push(
            Decoration.node(from, from + nodeSize, { class: styles.related, 'data-related': how }),
          );
        });
        return DecorationSet.create(state.doc, decorations);
      },
    },
  });
}

export function showRelated(editor: Editor, related: Partial<Related>): void {
  if (!editor.isDestroyed) editor.view.dispatch(editor.state.tr.setMeta(key, related));
}

export function scrollToPinned({ view }: Editor): void {
  view.dom.querySelector('[data-related=pinned]')?.scrollIntoView({ block: 'center' });
}
