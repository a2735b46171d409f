// What is drawn over the text: colours in code, formulas, header cells, and which block shows its source.
import type { Node } from '@tiptap/pm/model';
import { type EditorState, Plugin, PluginKey } from '@tiptap/pm/state';
import { Decoration, DecorationSet, type EditorView } from '@tiptap/pm/view';
import { nameOf } from '../../../common/documents/schema.ts';
import { colours, loadColours } from './colours.ts';
import { inlineFormulas } from './formulas.ts';
import { blocksInSight, FIRST_BLOCKS, isLong } from './long-documents.ts';

interface Drawn {
  /** The top-level blocks that are decorated in a long document, so that a keystroke costs the same in any. */
  near: [first: number, last: number];
  isFocused: boolean;
  set: DecorationSet;
}

const key = new PluginKey<Drawn>('drawing');
const SPARE_BLOCKS = 8;

function decorate(state: EditorState, { near, isFocused }: Omit<Drawn, 'set'>): DecorationSet {
  const { doc, selection } = state;
  const caret = isFocused ? selection : null;
  const [first, last] = isLong(state) ? near : [0, doc.childCount];
  const found: Decoration[][] = [];
  const visit = (node: Node, position: number): void => {
    const end = position + node.nodeSize;
    if (node.type.spec.code) {
      found.push(colours(node, position + 1));
      const isEdited = caret && position < caret.to && caret.from < end;
      if (isEdited) found.push([Decoration.node(position, end, { 'data-editing': '' })]);
    } else if (node.isTextblock) found.push(inlineFormulas(node, position + 1, caret));
    else node.forEach((child, offset) => void visit(child, position + 1 + offset));
    if (nameOf(node) === 'table') found.push(headerCells(node, position + 1));
  };
  doc.forEach((block, position, index) => {
    if ((first <= index && index <= last) || index === selection.$head.index(0)) visit(block, position);
  });
  return DecorationSet.create(doc, found.flat());
}

/** Which row is the header follows from its place, so no merge can leave a table with two or none. */
function headerCells(table: Node, start: number): Decoration[] {
  const cells: Decoration[] = [];
  table.firstChild?.forEach((cell, offset) => {
    cells.push(
      Decoration.node(start + 1 + offset, start + 1 + offset + cell.nodeSize, {}, { isHeader: true }),
    );
  });
  return cells;
}

export function drawing(editable: boolean): Plugin {
  return new Plugin<Drawn>({
    key,
    state: {
      init(_config, state) {
        const drawn = { near: FIRST_BLOCKS, isFocused: false };
        return { ...drawn, set: decorate(state, drawn) };
      },
      apply(transaction, before, _old, state) {
        const asked: Partial<Drawn> | undefined = transaction.getMeta(key);
        const isFocused =
          editable && !transaction.getMeta('blur') && (before.isFocused || !!transaction.getMeta('focus'));
        const isSame = !transaction.docChanged && !transaction.selectionSet && isFocused === before.isFocused;
        if (isSame && !asked) return before;
        const drawn = { ...before, isFocused, ...asked };
        return { ...drawn, set: decorate(state, drawn) };
      },
    },
    props: { decorations: (state) => key.getState(state)?.set },
    view: followSight,
  });
}

function followSight(view: EditorView): { update(): void; destroy(): void } {
  const listening = new AbortController();
  const redraw = (changes: Partial<Drawn>): void => {
    if (!listening.signal.aborted) view.dispatch(view.state.tr.setMeta(key, changes));
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const look = (): void => {
    timer = undefined;
    if (!isLong(view.state)) return;
    const [first, last] = blocksInSight(view);
    const [from, to] = key.getState(view.state)?.near ?? FIRST_BLOCKS;
    const hasRoom = from <= Math.max(0, first - SPARE_BLOCKS) && last + SPARE_BLOCKS <= to && to < Infinity;
    if (!hasRoom) redraw({ near: [first - 3 * SPARE_BLOCKS, last + 3 * SPARE_BLOCKS] });
  };
  const lookSoon = (): void => {
    timer ??= setTimeout(look, 60);
  };
  const { signal } = listening;
  addEventListener('scroll', lookSoon, { capture: true, passive: true, signal });
  addEventListener('beforeprint', () => redraw({ near: [0, Infinity] }), { signal });
  let blockCount = -1;
  const update = (): void => {
    void loadColours(() => redraw({}));
    if (view.state.doc.childCount !== blockCount) lookSoon();
    blockCount = view.state.doc.childCount;
  };
  update();
  return {
    update,
    destroy() {
      listening.abort();
      clearTimeout(timer);
    },
  };
}
