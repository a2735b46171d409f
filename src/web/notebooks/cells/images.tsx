// Images in text cells: pasting and dropping them in, and showing them.
import { EditorView } from '@codemirror/view';
import { type ClipboardEvent, type ReactElement, useState } from 'react';
import * as Y from 'yjs';
import { cellsOf, sourceOf } from '../../../common/notebooks/model.ts';
import { api } from '../../api/index.ts';
import { pastedImages, uploadImages } from '../../attachments/index.ts';
import { Badge } from '../../ui/index.ts';
import { type NotebookSession, useSession } from '../session.ts';

export function pasteImages(
  session: NotebookSession,
  cellId: string,
  event: ClipboardEvent<HTMLElement>,
): void {
  const images = pastedImages(event.clipboardData);
  if (!session.mayEdit || images.length === 0) return;
  event.preventDefault();
  event.stopPropagation();
  void addImages(
    session,
    images,
    cellId,
    EditorView.findFromDOM(event.currentTarget)?.state.selection.main.head,
  );
}

/** Into the text cell that they were dropped on, or else into a new one. */
export function dropImages(session: NotebookSession, images: File[], target: Element): void {
  void addImages(session, images, target.closest<HTMLElement>('[data-text-cell]')?.dataset.textCell);
}

/** At `offset`, wherever typing has moved that by the time the images are stored; or else at the cell's end. */
async function addImages(
  session: NotebookSession,
  images: File[],
  cellId?: string,
  offset?: number,
): Promise<void> {
  const { doc, commands } = session;
  const textNow = (): Y.Text | undefined => {
    const fields = cellId && cellsOf(doc).get(cellId);
    return fields ? sourceOf(fields) : undefined;
  };
  const before = textNow();
  const place = before && offset !== undefined && Y.createRelativePositionFromTypeIndex(before, offset, -1);
  const source = (await uploadImages(session.id, images))
    .map(({ src, alt }) => `![${alt}](${src})`)
    .join('\n\n');
  if (source === '' || doc.isDestroyed) return;
  const text = textNow();
  const at = place && text === before && Y.createAbsolutePositionFromRelativePosition(place, doc);
  if (!text) commands.insert({ kind: 'markdown', source }, undefined, 'command');
  else if (at) insertAtCaret(text, at.index, source);
  else text.insert(text.length, text.length > 0 ? `\n\n${source}` : source);
}

/** Typing goes on after the image. */
function insertAtCaret(text: Y.Text, index: number, source: string): void {
  const editor = document.activeElement?.closest<HTMLElement>('[data-editor]');
  const view = editor && EditorView.findFromDOM(editor);
  if (view?.state.selection.main.head === index && view.state.doc.toString() === text.toString()) {
    view.dispatch({ changes: { from: index, insert: source }, selection: { anchor: index + source.length } });
  } else text.insert(index, source);
}

export function AttachedImage({ name, alt }: { name: string; alt: string }): ReactElement {
  const { id } = useSession();
  const [missing, setMissing] = useState<string>();
  if (missing === name) return <Badge tone="warning">Image not in this notebook{alt && `: ${alt}`}</Badge>;
  return <img src={api.attachments.download.url({ id, name })} alt={alt} onError={() => setMissing(name)} />;
}
