import type { Node } from '@tiptap/pm/model';
import { Plugin, PluginKey } from '@tiptap/pm/state';
import { Decoration, DecorationSet, type EditorView } from '@tiptap/pm/view';
import { ySyncPluginKey } from 'y-prosemirror';
import type { BlockMark } from '../../../common/operations/blocks.ts';
import styles from './marks.module.css';
import { labelOf, type Run, runsOf } from './runs.ts';

interface Shown {
  marks: BlockMark[];
  decorations: DecorationSet;
}

const KEY = new PluginKey<Shown>('marks');

export function showMarks(view: EditorView, marks: BlockMark[]): void {
  if (view.isDestroyed || marks.length + (KEY.getState(view.state)?.marks.length ?? 0) === 0) return;
  view.dispatch(view.state.tr.setMeta(KEY, marks));
}

/** The label of each run, in order. Each lists the ids of its marks, between spaces, as `data-marks`. */
export function labelsIn(view: EditorView): HTMLElement[] {
  return [...view.dom.querySelectorAll<HTMLElement>(`:scope > .${styles.label}`)];
}

export function markDecorations(): Plugin<Shown> {
  return new Plugin<Shown>({
    key: KEY,
    state: {
      init: () => ({ marks: [], decorations: DecorationSet.empty }),
      apply(tr, shown): Shown {
        const marks: BlockMark[] = tr.getMeta(KEY) ?? shown.marks;
        if (marks === shown.marks && (!tr.docChanged || marks.length === 0)) return shown;
        // A peer's edit arrives as a whole new document, through which nothing can be mapped.
        const isTyping =
          marks === shown.marks && !tr.getMeta(ySyncPluginKey) && tr.doc.childCount === tr.before.childCount;
        return {
          marks,
          decorations: isTyping ? shown.decorations.map(tr.mapping, tr.doc) : decorate(tr.doc, marks),
        };
      },
    },
    props: { decorations: (state) => KEY.getState(state)?.decorations },
  });
}

function decorate(doc: Node, marks: BlockMark[]): DecorationSet {
  const decorations = runsOf(doc, marks).flatMap((run) => {
    const attributes = { class: styles.block, 'data-change': run.marks[0].change };
    const key = run.marks.map((mark) => mark.id).join(' ');
    const options = {
      key,
      side: run.blocks.length > 0 ? -1 : -2,
      ignoreSelection: true,
      stopEvent: (): boolean => true,
    };
    return [
      Decoration.widget(run.at, () => drawLabel(run, key), options),
      ...run.blocks.map(([from, to]) => Decoration.node(from, to, attributes)),
    ];
  });
  return DecorationSet.create(doc, decorations);
}

function drawLabel(run: Run, ids: string): HTMLElement {
  const was = run.marks.flatMap((mark) => mark.was || []).join('\n\n');
  const label = document.createElement(was ? 'details' : 'div');
  label.className = styles.label as string;
  Object.assign(label.dataset, { change: run.marks[0].change, marks: ids });
  if (!was) label.textContent = labelOf(run);
  else {
    label.append(
      Object.assign(document.createElement('summary'), {
        textContent: labelOf(run),
        title: 'Show the earlier text',
      }),
      Object.assign(document.createElement('div'), { textContent: was }),
    );
  }
  return label;
}
