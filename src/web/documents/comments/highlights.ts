// Passages are painted by the browser, as CSS highlights, and only those in view. The editor's DOM and state hold
// nothing of them, so a keystroke costs the same however many threads there are.
import type { Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import type { EditorView } from '@tiptap/pm/view';
import * as Y from 'yjs';
import { pointAt } from '../../../common/comments/places.ts';
import type { CharacterRange } from '../../../common/operations/comments.ts';
import { scrollerOf } from '../controls/floating.tsx';
import { openTabsAround } from '../editor/reveal.ts';
import { type PlacedText, type Stretch, textsBetween } from './texts.ts';

export interface Passage {
  id: string;
  range: CharacterRange;
  isSelected: boolean;
}

interface Painted {
  id: string;
  range: Range;
  /** While these two stay the same, the range is still right. */
  block: Node;
  shown: string;
}

/** How far beyond the view passages are painted, so that scrolling finds them ready. */
const MARGIN_PX = 300;
/** A block with more children than this, such as a long list, is itself narrowed to what is in view. */
const MANY_CHILDREN = 30;

export class Highlights {
  readonly #editor: Editor;
  readonly #doc: Y.Doc;
  readonly #listening = new AbortController();
  readonly #resizing = new ResizeObserver(() => this.#paintSoon());
  #byText = new Map<Y.XmlText, Passage[]>();
  /** In text that the room has yet to deliver. */
  #early: Passage[] = [];
  #painted = new Map<Passage, Painted>();
  readonly #all = new Highlight();
  readonly #selected = Object.assign(new Highlight(), { priority: 1 });
  #figures = new Map<Element, string>();
  #frame = 0;

  constructor(editor: Editor, doc: Y.Doc) {
    this.#editor = editor;
    this.#doc = doc;
    const { signal } = this.#listening;
    scrollerOf(editor).addEventListener('scroll', this.#paintSoon, { signal, passive: true });
    this.#resizing.observe(scrollerOf(editor));
    this.#resizing.observe(editor.view.dom);
    editor.on('transaction', this.#paintSoon);
    CSS.highlights.set('comment', this.#all).set('selected-comment', this.#selected);
  }

  show(passages: Passage[]): void {
    this.#byText = new Map();
    this.#place(passages);
    this.#paint();
  }

  /** The shortest passage at a point of the screen. */
  at(x: number, y: number): { id: string; range: Range } | undefined {
    const holds = (box: DOMRect): boolean =>
      box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    return [...this.#painted.values()]
      .filter(({ range }) => [...range.getClientRects()].some(holds))
      .sort((a, b) => a.shown.length - b.shown.length)[0];
  }

  /** Opens the tabs that hide a passage, and scrolls to it unless it is in view. */
  reveal({ first }: CharacterRange): void {
    const { view } = this.#editor;
    const point = pointAt(this.#doc, first, 'before');
    const all = textsBetween(this.#doc, view.state.doc, { from: 0, to: Infinity });
    const placed = all.find(({ text }) => text === point?.text);
    if (!point || !placed) return;
    openTabsAround(view.domAtPos(placed.start).node);
    const scroller = scrollerOf(this.#editor);
    const visible = scroller.getBoundingClientRect();
    const { top, bottom } = view.coordsAtPos(placed.start + point.index);
    if (top < visible.top || bottom > visible.bottom)
      scroller.scrollBy({ top: top - visible.top - visible.height / 3 });
  }

  destroy(): void {
    cancelAnimationFrame(this.#frame);
    this.#listening.abort();
    this.#resizing.disconnect();
    this.#editor.off('transaction', this.#paintSoon);
    for (const name of ['comment', 'selected-comment']) CSS.highlights.delete(name);
  }

  #place(passages: Passage[]): void {
    this.#early = [];
    for (const passage of passages) {
      const { first } = passage.range;
      const text = pointAt(this.#doc, first, 'before')?.text;
      if (text) this.#byText.set(text, [...(this.#byText.get(text) ?? []), passage]);
      else if (Y.getState(this.#doc.store, first.client) <= first.clock) this.#early.push(passage);
    }
  }

  readonly #paintSoon = (): void => {
    if (this.#byText.size + this.#early.length > 0)
      this.#frame ||= requestAnimationFrame(() => this.#paint());
  };

  #paint(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (this.#editor.isDestroyed) return;
    const { view } = this.#editor;
    this.#place(this.#early);
    const before = this.#painted;
    this.#painted = new Map();
    const texts =
      this.#byText.size > 0 ? textsBetween(this.#doc, view.state.doc, this.#inView(view.state.doc, 0)) : [];
    for (const placed of texts) {
      for (const passage of this.#byText.get(placed.text) ?? []) {
        const old = before.get(passage);
        const holds = old?.block === placed.block && String(old.range) === old.shown;
        const painted = holds ? old : this.#paintOne(passage, placed);
        if (painted) this.#painted.set(passage, painted);
        if (holds) before.delete(passage);
      }
    }
    for (const { range } of before.values()) {
      this.#all.delete(range);
      this.#selected.delete(range);
    }
    this.#markFigures();
  }

  /** A drawn figure hides its source. It is outlined if that has a thread, and shows it while the thread is selected. */
  #markFigures(): void {
    const figures = new Map<Element, string>();
    for (const [{ isSelected }, { range, block }] of this.#painted) {
      const figure =
        block.type.spec.code && range.startContainer.parentElement?.closest('[data-kind="code"]');
      if (figure && (isSelected || !figures.has(figure)))
        figures.set(figure, isSelected ? 'selected' : 'open');
    }
    for (const figure of this.#figures.keys())
      if (!figures.has(figure)) figure.removeAttribute('data-thread');
    for (const [figure, state] of figures)
      if (this.#figures.get(figure) !== state) figure.setAttribute('data-thread', state);
    this.#figures = figures;
  }

  #paintOne(
    { id, range: { first, last }, isSelected }: Passage,
    { block, start }: PlacedText,
  ): Painted | undefined {
    const from = pointAt(this.#doc, first, 'before')?.index ?? 0;
    const to = pointAt(this.#doc, last, 'after')?.index ?? 0;
    if (from >= to) return undefined;
    const range = rangeOf(this.#editor.view, { from: start + from, to: start + to });
    this.#all.add(range);
    if (isSelected) this.#selected.add(range);
    return { id, range, block, shown: String(range) };
  }

  #inView(node: Node, contentStart: number): Stretch {
    const { view } = this.#editor;
    const starts: number[] = [];
    node.forEach((_child, offset) => void starts.push(contentStart + offset));
    /** The position at which the content reaches a height on the screen. */
    const reach = (y: number, side: keyof Stretch): number => {
      let [low, high] = [0, starts.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        const box = (view.nodeDOM(starts[middle] as number) as Element).getBoundingClientRect();
        if (box.bottom < y) low = middle + 1;
        else high = middle;
      }
      const [child, start] = [node.child(low), starts[low] as number];
      if (!child.inlineContent && child.childCount > MANY_CHILDREN)
        return this.#inView(child, start + 1)[side];
      return side === 'from' ? start : start + child.nodeSize;
    };
    return { from: reach(-MARGIN_PX, 'from'), to: reach(innerHeight + MARGIN_PX, 'to') };
  }
}

function rangeOf(view: EditorView, { from, to }: Stretch): Range {
  const [start, end] = [view.domAtPos(from, 1), view.domAtPos(to, -1)];
  const range = new Range();
  range.setStart(start.node, start.offset);
  range.setEnd(end.node, end.offset);
  return range;
}
