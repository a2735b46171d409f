import { type Editor, getMarkRange } from '@tiptap/core';
import type { MarkType, Node } from '@tiptap/pm/model';
import { type EditorState, Plugin } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';
import { normalizeLabel } from '../../../common/documents/markdown/tokenizer.ts';
import { nameOf } from '../../../common/documents/schema.ts';
import { reveal } from './reveal.ts';

/** The link that the selection lies in. */
export function linkAt({
  selection,
  schema,
  doc,
}: EditorState): { from: number; to: number; href: string } | null {
  const type = schema.marks.link as MarkType;
  const range = getMarkRange(selection.$from, type);
  const mark = range && selection.to <= range.to && type.isInSet(doc.nodeAt(range.from)?.marks ?? []);
  return mark ? { ...range, href: mark.attrs.href } : null;
}

/** Links the selection, or the link that the caret is in, to what was typed. An empty address unlinks it. */
export function setLink(editor: Editor, typed: string): void {
  const { tr, schema, selection } = editor.state;
  const { from, to } = (selection.empty && linkAt(editor.state)) || selection;
  const mark = schema.mark('link', { href: completeAddress(typed.trim()) });
  if (!mark.attrs.href) tr.removeMark(from, to, mark.type);
  else if (from === to) tr.insert(from, schema.text(typed.trim(), [mark]));
  else tr.addMark(from, to, mark);
  editor.view.dispatch(tr);
  editor.commands.focus(tr.mapping.map(to));
}

function completeAddress(typed: string): string {
  if (/^[^\s@/:]+@[^\s@/]+\.\w+$/.test(typed)) return `mailto:${typed}`;
  const isDomain = /^(?:[\w-]+\.)+(?!md\b)[a-z]{2,}(?:[/?#]|$)/i.test(typed);
  return isDomain ? `https://${typed}` : typed;
}

/** Gives a definition a new address, along with every link and image that names it. */
export function redefine(view: EditorView, label: string, href: string): void {
  const { tr, doc } = view.state;
  const names = (other: string | null | undefined): boolean =>
    !!other && normalizeLabel(other) === normalizeLabel(label);
  doc.descendants((node, position) => {
    const link = node.marks.find((mark) => names(mark.attrs.label));
    if (link) tr.addMark(position, position + node.nodeSize, link.type.create({ ...link.attrs, href }));
    if (names(node.attrs.link?.label)) tr.setNodeAttribute(position, 'link', { ...node.attrs.link, href });
    if (nameOf(node) === 'definition' && names(node.attrs.label)) tr.setNodeAttribute(position, 'href', href);
    if (nameOf(node) === 'image' && names(node.attrs.label)) tr.setNodeAttribute(position, 'src', href);
  });
  view.dispatch(tr);
}

/** The name by which GitHub links to a heading. */
function slugOf(heading: Node): string {
  return heading.textContent
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, '')
    .replaceAll(' ', '-');
}

function scrollToFirst(view: EditorView, matches: (node: Node) => boolean): void {
  let found: number | undefined;
  view.state.doc.descendants((node, position) => {
    if (found === undefined && matches(node)) found = position;
    return found === undefined && !node.isTextblock;
  });
  if (found === undefined) return;
  // Just after a long document has opened, only its top-level blocks are sure to have an element.
  reveal((view.nodeDOM(found) ?? view.nodeDOM(view.state.doc.resolve(found).before(1))) as HTMLElement);
}

export function followLink(view: EditorView, href: string): void {
  if (!href.startsWith('#')) {
    window.open(href, '_blank', 'noopener,noreferrer');
    return;
  }
  const { hash } = new URL(href.toLowerCase(), location.href);
  scrollToFirst(view, (node) => nameOf(node) === 'heading' && `#${encodeURI(slugOf(node))}` === hash);
}

/** While editing, a click puts the caret in a link, and Ctrl or Cmd with it follows the link. */
export function linkClicks(): Plugin {
  return new Plugin({
    props: {
      handleDOMEvents: {
        click(view, event) {
          const target = event.target as HTMLElement;
          const label = target.closest('[data-kind="footnote-reference"]')?.textContent?.toLowerCase();
          if (label) {
            scrollToFirst(
              view,
              (node) => nameOf(node) === 'footnoteDefinition' && node.attrs.label.toLowerCase() === label,
            );
          }
          const href = target.closest('a')?.getAttribute('href');
          if (!href) return;
          event.preventDefault();
          if (!view.editable || event.metaKey || event.ctrlKey) followLink(view, href);
        },
      },
    },
  });
}
