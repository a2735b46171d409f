// A long document opens with only its first blocks drawn. The others stand as blank boxes until there is a spare
// moment, or they are needed: ProseMirror draws a box anew, as its block, once any decoration falls on or in it.
import type { NodeViewRenderer } from '@tiptap/core';
import { type EditorState, Plugin, PluginKey } from '@tiptap/pm/state';
import { Decoration, DecorationSet, type EditorView, type NodeView } from '@tiptap/pm/view';
import { element, ofKind } from './elements.ts';
import { afterPaint, blocksInSight, FIRST_BLOCKS, isLong } from './long-documents.ts';

/** The first and last index of some top-level blocks. */
type Stretch = [number, number];

const BLOCKS_AT_ONCE = 120;
/** A turn also costs a little for each block of the document, so a huge one takes larger turns. */
const MAX_TURNS = 40;

const key = new PluginKey<Stretch[]>('opening');

export class Opening {
  #isOver = false;
  #drawn = 0;
  #blank = 0;

  /** Gives a blank box in place of `view`, or of the schema's own drawing, for a block that can wait. */
  around(view: NodeViewRenderer | undefined): NodeViewRenderer {
    return (props) => {
      if (this.#isOver) return view?.(props) as NodeView;
      const { state } = props.view;
      const isTopLevel = state.doc.maybeChild(this.#drawn) === props.node;
      const canWait = isTopLevel && this.#drawn++ > FIRST_BLOCKS[1] && isLong(state);
      return canWait ? this.#blankBox() : (view?.(props) as NodeView);
    };
  }

  #blankBox(): NodeView {
    this.#blank++;
    return { dom: ofKind('blank', element('div')), update: () => false, destroy: () => void this.#blank-- };
  }

  get plugin(): Plugin {
    return new Plugin<Stretch[]>({
      key,
      state: {
        init: () => {
          this.#isOver = true;
          return [];
        },
        apply: (transaction) => transaction.getMeta(key) ?? [],
      },
      props: { decorations: (state) => (this.#blank > 0 ? wanted(state) : null) },
      view: (view) => {
        void this.#drawRest(view);
        return {};
      },
    });
  }

  async #drawRest(view: EditorView): Promise<void> {
    // The first frames are left to the blocks in sight.
    await afterPaint();
    const count = Math.max(BLOCKS_AT_ONCE, Math.ceil(view.state.doc.childCount / MAX_TURNS));
    for (let first = 0; this.#blank > 0; first += count) {
      await afterPaint();
      if (view.isDestroyed) return;
      // Edits meanwhile can have moved a blank box back past `first`.
      if (first >= view.state.doc.childCount) first = 0;
      view.dispatch(view.state.tr.setMeta(key, [[first, first + count - 1], blocksInSight(view)]));
    }
  }
}

function wanted(state: EditorState): DecorationSet {
  const { doc, selection } = state;
  const ends = [selection.$anchor, selection.$head].map(
    ($end): Stretch => [$end.index(0) - 1, $end.index(0) + 1],
  );
  const stretches = [...ends, ...(key.getState(state) ?? [])];
  const decorations: Decoration[] = [];
  doc.forEach((block, position, index) => {
    const isWanted = stretches.some(([first, last]) => first <= index && index <= last);
    if (isWanted) decorations.push(Decoration.node(position, position + block.nodeSize, {}));
  });
  return DecorationSet.create(doc, decorations);
}
