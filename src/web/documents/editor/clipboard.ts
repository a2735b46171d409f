import { Fragment, type Node, type ResolvedPos, type Schema, Slice } from '@tiptap/pm/model';
import { Plugin } from '@tiptap/pm/state';
import { isInTable } from '@tiptap/pm/tables';
import type { EditorView } from '@tiptap/pm/view';
import { MAX_DOCUMENT_BYTES } from '../../../common/documents/limits.ts';
import { exportMarkdown } from '../../../common/documents/markdown/export.ts';
import { parseMarkdown } from '../../../common/documents/markdown/parse.ts';
import { parseInline } from '../../../common/documents/markdown/parse-inline.ts';
import { hasTooMuchMarkup, noLabels } from '../../../common/documents/markdown/tokenizer.ts';
import { nameOf } from '../../../common/documents/schema.ts';
import { finish } from '../../../common/documents/steps.ts';
import { AetherError } from '../../../common/errors.ts';
import { pastedImages } from '../../attachments/index.ts';
import { toastError } from '../../ui/index.ts';
import { clipboardSerializer } from './clipboard-html.ts';
import { withScriptDigits } from './pasted-scripts.ts';
import { withPlainTables } from './pasted-tables.ts';

/** Plain text is pasted as Markdown, and several blocks are copied as Markdown. */
export function clipboard(schema: Schema, documentId: string): Plugin {
  let asPlainText = false;
  return new Plugin({
    props: {
      clipboardSerializer: clipboardSerializer(schema, documentId),
      clipboardTextSerializer: (slice) => copiedText(slice.content),
      transformPasted(slice, view) {
        return isInTable(view.state) && !holdsCells(slice) ? asLines(slice, schema) : slice;
      },
      handleKeyDown(_view, event) {
        asPlainText = event.shiftKey && event.key !== 'Insert';
      },
      handleDOMEvents: {
        keyup() {
          asPlainText = false;
        },
      },
      transformPastedHTML: (html) => withPlainTables(withScriptDigits(html)),
      handlePaste(view, { clipboardData }) {
        const text = clipboardData?.getData('text/plain');
        if (
          !clipboardData ||
          !text ||
          pastedImages(clipboardData).length > 0 ||
          view.state.selection.$from.parent.type.spec.code
        )
          return false;
        if (linkSelection(view, text.trim())) return true;
        // A code editor offers its syntax colours as HTML.
        const isRich =
          clipboardData.types.includes('text/html') && !clipboardData.types.includes('vscode-editor-data');
        if (isRich || asPlainText) return false;
        try {
          pasteMarkdown(view, text);
        } catch (error) {
          toastError(error);
        }
        return true;
      },
    },
  });
}

function copiedText(content: Fragment): string {
  const only = content.childCount === 1 ? content.firstChild : null;
  if (only && !only.isTextblock && !only.isLeaf && only.childCount === 1) return copiedText(only.content);
  const isBlocks = content.content.every(
    (node) => node.type.isInGroup('block') || nameOf(node) === 'frontMatter',
  );
  if (isBlocks && !only?.isTextblock) return finish(exportMarkdown(content.content)).trim();
  return content.textBetween(0, content.size, '\n', (leaf) => (nameOf(leaf) === 'hardBreak' ? '\n' : ''));
}

function linkSelection({ state, dispatch }: EditorView, text: string): boolean {
  const { $from, $to, empty } = state.selection;
  const isWords = !empty && $from.parent.inlineContent && $from.sameParent($to);
  if (!isWords || !/^https?:\/\/\S+$/.test(text)) return false;
  dispatch(state.tr.addMark($from.pos, $to.pos, state.schema.mark('link', { href: text })));
  return true;
}

function pasteMarkdown({ state, dispatch }: EditorView, text: string): void {
  if (text.length > MAX_DOCUMENT_BYTES) {
    throw new AetherError('too_large', 'At most 2 MB of text can be pasted.', {
      remedy: 'Split it into several documents.',
    });
  }
  const { tr, schema, selection } = state;
  const slice = sliceOf(text, selection.$from, schema);
  const only = slice.content.childCount === 1 ? slice.content.firstChild : null;
  if (only?.isText && only.marks.length === 0) tr.insertText(only.textContent);
  else tr.replaceSelection(isInTable(state) ? asLines(slice, schema) : slice);
  dispatch(tr.scrollIntoView().setMeta('uiEvent', 'paste'));
}

function sliceOf(text: string, $at: ResolvedPos, schema: Schema): Slice {
  const adopt = (node: Node): Node => schema.nodeFromJSON(node.toJSON());
  // In the middle of a sentence, "1. " or "# " begins no block, and the spaces around a word matter.
  if (!/[\r\n]/.test(text) && $at.parent.content.size > 0 && !hasTooMuchMarkup(text)) {
    return new Slice(Fragment.from(parseInline(text, noLabels(), 'paragraph').map(adopt)), 0, 0);
  }
  const startsDocument = $at.pos <= 1;
  const blocks = finish(parseMarkdown(text)).map(({ node }) =>
    nameOf(node) === 'frontMatter' && !startsDocument
      ? schema.node('codeBlock', { info: 'yaml' }, adopt(node).content)
      : adopt(node),
  );
  const openness = (edge: Node | undefined): number => (edge && nameOf(edge) === 'paragraph' ? 1 : 0);
  return new Slice(Fragment.from(blocks), openness(blocks[0]), openness(blocks.at(-1)));
}

function holdsCells({ content }: Slice): boolean {
  return content.childCount > 0 && content.content.every((node) => node.type.spec.tableRole);
}

/** A cell holds one run of text, so each pasted block becomes a line of it. */
function asLines(slice: Slice, schema: Schema): Slice {
  if (slice.content.firstChild?.isInline) return slice;
  const lines: (readonly Node[])[] = [];
  slice.content.descendants((node) => {
    if (nameOf(node) === 'definition') lines.push([schema.text(`[${node.attrs.label}]: ${node.attrs.href}`)]);
    else if (node.type.spec.code) {
      for (const line of node.textContent.split('\n'))
        lines.push(line ? [schema.text(line, [schema.mark('code')])] : []);
    } else if (node.isTextblock) lines.push(node.children);
    return !node.isTextblock;
  });
  return new Slice(
    Fragment.from(lines.flatMap((line) => [schema.node('hardBreak'), ...line]).slice(1)),
    0,
    0,
  );
}
