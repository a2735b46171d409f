import type { NodeViewRendererProps } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import type { NodeView } from '@tiptap/pm/view';
import { nameOf } from '../../../common/documents/schema.ts';
import { copyText, shownTheme } from '../../ui/index.ts';
import { type Draw, FIGURES } from '../figures/index.ts';
import { languageOf } from './colours.ts';
import { element, ofKind, setAttribute } from './elements.ts';
import { isLong, restUntilSeen, whenSeen } from './long-documents.ts';

const REDRAW_AFTER_MS = 150;

/** Code, or display math. If it is a figure, that is shown, and the source only while the caret is in it. */
export function codeView(props: NodeViewRendererProps): NodeView {
  const isMath = nameOf(props.node) === 'mathBlock';
  const language = isMath ? undefined : languageField(props);
  const contentDOM = element('code');
  const copy = element('button', { type: 'button', textContent: 'Copy', ariaLabel: 'Copy code' });
  const controls = element('div', { contentEditable: 'false' }, language ?? element('span', {}, 'TeX'), copy);
  const dom = ofKind('code', element('div', {}, controls, element('pre', { spellcheck: false }, contentDOM)));
  let figure: Figure | undefined;
  const update = (node: Node): boolean => {
    if (node.type !== props.node.type) return false;
    if (language && language.value !== node.attrs.info) language.value = node.attrs.info;
    copy.onclick = () => copyText(node.textContent);
    const draw = FIGURES.get(languageOf(node));
    if (draw) figure ??= new Figure(dom, () => editSource(props));
    figure?.show(draw, node.textContent);
    return true;
  };
  update(props.node);
  const stopResting = language && isLong(props.view.state) ? restUntilSeen(language) : undefined;
  const parts = (): HTMLElement[] => (figure ? [controls, figure.dom] : [controls]);
  return {
    dom,
    contentDOM,
    update,
    stopEvent: (event) => parts().some((part) => part.contains(event.target as HTMLElement)),
    ignoreMutation: ({ type, target }) => type !== 'selection' && !contentDOM.parentNode?.contains(target),
    destroy() {
      stopResting?.();
      figure?.destroy();
    },
  };
}

function languageField(props: NodeViewRendererProps): HTMLInputElement {
  const { editable } = props.editor.options;
  const language = element('input', { ariaLabel: 'Language', spellcheck: false, disabled: !editable });
  language.placeholder = editable ? 'Plain text' : '';
  language.oninput = () => setAttribute(props, 'info', language.value);
  language.onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    event.preventDefault();
    props.editor.commands.focus((props.getPos() ?? 0) + 1);
  };
  return language;
}

function editSource({ editor, getPos }: NodeViewRendererProps): void {
  const position = getPos();
  // Someone who has selected some of the figure's text wants to copy it.
  if (!editor.isEditable || position === undefined || !getSelection()?.isCollapsed) return;
  const end = editor.state.doc.resolve(position + 1).end();
  editor.chain().setTextSelection(end).focus(null, { scrollIntoView: false }).run();
}

/** Keeps a drawing up with its source and the theme, from when it is first in sight. */
class Figure {
  readonly dom = element('figure', { contentEditable: 'false' });
  readonly #block: HTMLElement;
  readonly #stops: (() => void)[];
  #wanted: { draw: Draw | undefined; source: string } | undefined;
  #isSeen = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(block: HTMLElement, onPress: () => void) {
    this.#block = block;
    this.dom.onclick = onPress;
    block.append(this.dom);
    const onSeen = (): void => {
      this.#isSeen = true;
      void this.#redraw();
    };
    this.#stops = [whenSeen(block, onSeen), shownTheme.subscribe(() => this.#redraw())];
  }

  show(draw: Draw | undefined, source: string): void {
    if (this.#wanted?.draw === draw && this.#wanted?.source === source) return;
    this.#wanted = { draw, source };
    clearTimeout(this.#timer);
    if (this.#isSeen) this.#timer = setTimeout(() => this.#redraw(), REDRAW_AFTER_MS);
  }

  destroy(): void {
    clearTimeout(this.#timer);
    for (const stop of this.#stops) stop();
  }

  async #redraw(): Promise<void> {
    const wanted = this.#wanted;
    if (!this.#isSeen || !wanted) return;
    const { draw, source } = wanted;
    const drawn = source.trim()
      ? await draw?.(source, shownTheme.get()).catch((error: Error) => error)
      : null;
    if (wanted !== this.#wanted) return;
    const isFailure = drawn instanceof Error;
    this.#block.toggleAttribute('data-drawn', Boolean(drawn) && !isFailure);
    if (isFailure) this.dom.replaceChildren(element('output', {}, drawn.message));
    else this.dom.replaceChildren(...(drawn ? [drawn] : []));
  }
}
