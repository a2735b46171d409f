import { Plugin } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { nameOf } from '../../../common/documents/schema.ts';

/** A hint in the empty block that the caret is in. */
export function placeholder(editable: boolean): Plugin {
  return new Plugin({
    props: {
      decorations({ doc, selection: { $from, empty } }) {
        const block = $from.parent;
        if (!empty || $from.depth !== 1 || block.content.size > 0 || block.type.spec.code) return null;
        const isAll = doc.childCount === 1;
        let hint = isAll ? 'Start writing, paste Markdown, or type / for blocks' : 'Type / for blocks';
        if (nameOf(block) === 'heading') hint = `Heading ${block.attrs.level}`;
        if (!editable) hint = isAll ? 'This document is empty.' : '';
        return DecorationSet.create(doc, [
          Decoration.node($from.before(), $from.after(), { 'data-hint': hint }),
        ]);
      },
    },
  });
}
