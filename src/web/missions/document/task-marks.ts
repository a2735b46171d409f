// Gives each passage that a task comes from a place, just beneath it, for that task's state.
import type { Node } from '@tiptap/pm/model';
import { Plugin, PluginKey } from '@tiptap/pm/state';
import { Decoration, DecorationSet, type EditorView } from '@tiptap/pm/view';

/** By the id of the block that each follows. */
export type Places = Map<string, HTMLElement>;

interface Marked {
  places: Places;
  decorations: DecorationSet;
}

const key = new PluginKey<Marked>('taskMarks');

export function showPlaces(view: EditorView, places: Places): void {
  if (!view.isDestroyed) view.dispatch(view.state.tr.setMeta(key, places));
}

export function taskMarks(): Plugin {
  return new Plugin<Marked>({
    key,
    state: {
      init: () => ({ places: new Map(), decorations: DecorationSet.empty }),
      apply(transaction, marked): Marked {
        const places: Places = transaction.getMeta(key) ?? marked.places;
        if (places === marked.places && (!transaction.docChanged || places.size === 0)) return marked;
        return { places, decorations: decorate(transaction.doc, places) };
      },
    },
    props: { decorations: (state) => key.getState(state)?.decorations },
  });
}

const WIDGET = { side: -3, ignoreSelection: true, stopEvent: (): boolean => true };

function decorate(doc: Node, places: Places): DecorationSet {
  const decorations: Decoration[] = [];
  doc.forEach(({ attrs, nodeSize }, from) => {
    const place = places.get(attrs.id);
    if (place) decorations.push(Decoration.widget(from + nodeSize, place, WIDGET));
  });
  return DecorationSet.create(doc, decorations);
}
