// The Planner's caret. It comes from the store and not from presence, so it shows on any server and to latecomers.
import type { Node } from '@tiptap/pm/model';
import { Plugin, PluginKey, Selection } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { useEffect } from 'react';
import { actorName } from '../../common/access/actors.ts';
import { PLANNER } from '../../common/planner/address.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { usePlannerTurns } from './use-planner.ts';

type Caret = { name: string; blockId: string | null } | null;

const KEY = new PluginKey<Caret>('planner-cursor');

export function plannerCursor(): Plugin<Caret> {
  return new Plugin<Caret>({
    key: KEY,
    state: {
      init: () => null,
      apply: (tr, caret) => (tr.getMeta(KEY) === undefined ? caret : tr.getMeta(KEY)),
    },
    props: {
      decorations(state) {
        const caret = KEY.getState(state);
        const at = caret && placeOf(state.doc, caret.blockId);
        if (!caret || !at) return null;
        const options = { key: `${caret.name} ${caret.blockId}`, side: 10, ignoreSelection: true };
        return DecorationSet.create(state.doc, [Decoration.widget(at, () => draw(caret.name), options)]);
      },
    },
  });
}

/** At the end of the last text up to its block's end; before its first edit, of the first block. */
function placeOf(doc: Node, blockId: string | null): number | undefined {
  let end = 0;
  for (const block of doc.children) {
    end += block.nodeSize;
    if (blockId === null || block.attrs.id === blockId)
      return Selection.findFrom(doc.resolve(end), -1, true)?.head;
  }
  return undefined;
}

function draw(name: string): HTMLElement {
  const caret = document.createElement('span');
  Object.assign(caret.dataset, { kind: 'peer-caret', name, working: '' });
  caret.style.setProperty('--person', 'var(--accent)');
  return caret;
}

/** Keeps the caret where the turn under way last worked. */
export function PlannerCursor({ resource, editor: { view } }: OpenDocument): null {
  const turn = usePlannerTurns(resource.id).find(({ state }) => state === 'running');
  const [asker, blockId] = [turn?.askedBy.name, turn?.cursor ?? null];
  useEffect(() => {
    const caret = asker === undefined ? null : { name: actorName(asker, PLANNER.name), blockId };
    if (!view.isDestroyed && caret !== KEY.getState(view.state))
      view.dispatch(view.state.tr.setMeta(KEY, caret));
  }, [view, asker, blockId]);
  return null;
}
