import { EditorState } from '@tiptap/pm/state';
import { initProseMirrorDoc, updateYFragment } from 'y-prosemirror';
import { pointAt, stringOf } from '../../src/common/comments/places.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { contentOf } from '../../src/common/documents/shared-tree.ts';

/** Edits a shared document as the editor does: a ProseMirror transaction, written to Yjs as a difference. */
export function write(doc, change) {
  const { doc: node, meta } = initProseMirrorDoc(contentOf(doc), schema);
  const { tr } = EditorState.create({ doc: node });
  /** The position of the first `text`. */
  const at = (text: string) => {
    let found: number | undefined;
    tr.doc.descendants((block, position) => {
      const index = block.isTextblock ? block.textContent.indexOf(text) : -1;
      if (index >= 0) found ??= position + 1 + index;
    });
    if (found === undefined) throw new Error(`No "${text}" in the document.`);
    return found;
  };
  change(tr, at);
  doc.transact(() => updateYFragment(doc, contentOf(doc), tr.doc, meta));
}

export function paragraph(text: string) {
  return schema.node('paragraph', null, text ? schema.text(text) : []);
}

export function moveBlock(tr, from: number, to: number) {
  const blocks = [...tr.doc.children];
  blocks.splice(to, 0, ...blocks.splice(from, 1));
  tr.replaceWith(0, tr.doc.content.size, blocks);
}

export function replaceBlock(tr, index: number, ...texts: string[]) {
  tr.replaceWith(0, tr.doc.content.size, tr.doc.children.toSpliced(index, 1, ...texts.map(paragraph)));
}

/** Each range in its paragraph, between brackets. */
export function marked(doc, ranges) {
  return ranges.map(({ first, last }) => {
    const [from, to] = [pointAt(doc, first, 'before'), pointAt(doc, last, 'after')];
    const text = stringOf(from.text);
    return `${text.slice(0, from.index)}[${text.slice(from.index, to.index)}]${text.slice(to.index)}`;
  });
}
