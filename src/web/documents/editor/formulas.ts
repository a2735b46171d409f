import type { Node } from '@tiptap/pm/model';
import { type Selection, TextSelection } from '@tiptap/pm/state';
import { Decoration, type EditorView } from '@tiptap/pm/view';
import { formulasIn } from '../../../common/documents/markdown/dialect.ts';
import { drawMath } from '../figures/index.ts';
import { element, ofKind } from './elements.ts';
import { whenSeen } from './long-documents.ts';

const stops = new WeakMap<globalThis.Node, () => void>();

/** Draws each formula of a text block in place of its source, but for the one that the caret is at. */
export function inlineFormulas(block: Node, start: number, caret: Selection | null): Decoration[] {
  const decorations: Decoration[] = [];
  block.forEach(({ marks, text = '' }, offset) => {
    // Documents of schema 1 mark a formula as raw.
    if (!text.startsWith('$') || !marks.some(({ type }) => type.name === 'math' || type.name === 'raw'))
      return;
    for (const { 0: source, 1: dollars = '', index } of formulasIn(text)) {
      const from = start + offset + index;
      const to = from + source.length;
      if (caret && [caret.from, caret.to].some((end) => from <= end && end <= to)) continue;
      const isDisplay = dollars === '$$' && source.length === block.content.size;
      const tex = source.slice(dollars.length, -dollars.length);
      decorations.push(
        Decoration.inline(from, to, { 'data-folded': '' }),
        Decoration.widget(
          from,
          (view, getPos) => formula(tex, isDisplay, (event) => edit(view, event, getPos(), source)),
          {
            key: `${isDisplay}${source}`,
            side: 1,
            stopEvent: ({ type }) => type === 'mousedown',
            marks: marks.filter(({ type }) => type.name === 'link'),
            destroy: (dom) => stops.get(dom)?.(),
          },
        ),
      );
    }
  });
  return decorations;
}

function formula(tex: string, isDisplay: boolean, onPress: (event: Event) => void): HTMLElement {
  const dom = ofKind('formula', element('span', {}, tex));
  dom.onmousedown = onPress;
  const draw = (): Promise<void> =>
    drawMath(tex, isDisplay).then(
      (drawn) => dom.replaceChildren(drawn),
      (error: Error) => {
        dom.dataset.invalid = '';
        dom.title = error.message;
      },
    );
  stops.set(dom, whenSeen(dom, draw));
  return dom;
}

function edit(view: EditorView, press: Event, from: number | undefined, source: string): void {
  if (!view.editable || from === undefined) return;
  press.preventDefault();
  const end = from + source.replace(/\$\$?$/, '').length;
  view.focus();
  view.dispatch(view.state.tr.setSelection(TextSelection.create(view.state.doc, end)));
}
