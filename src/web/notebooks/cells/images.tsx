// Images in text cells: pasting and dropping them in, and showing them.
import { EditorView } from '@codemirror/view';
import { type ClipboardEvent, type ReactElement, useState } from 'react';
import * as Y from 'yjs';
import { ATTACHMENT_SCHEME } from '../../../common/attachments.ts';
import { cellsOf, sourceOf } from '../../../common/notebooks/model.ts';
import { api } from '../../api/index.ts';
import { Badge, toast, toastError } from '../../ui/index.ts';
import { type NotebookSession, useSession } from '../session.ts';

const NOTICE_AFTER_MS = 500;

export function isImage(file: File): boolean {
  return file.type.startsWith('image/');
}

export function pasteImages(
  session: NotebookSession,
  cellId: string,
  event: ClipboardEvent<HTMLElement>,
): void {
  const { files, types } = event.clipboardData;
  const images = [...files].filter(isImage);
  // A spreadsheet or word processor adds a picture of the text that was copied.
  const isText = types.includes('text/plain') && types.includes('text/html');
  if (!session.mayEdit || images.length === 0 || isText) return;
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
  const source = (await upload(session.id, images)).join('\n\n');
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

/** The Markdown for each image that was stored. */
async function upload(id: string, images: File[]): Promise<string[]> {
  const notice = setTimeout(() => toast('Adding the image…'), NOTICE_AFTER_MS);
  const references: string[] = [];
  for (const image of images) {
    const stored = await api.attachments.upload({ id }, { body: image }).catch(toastError);
    const description = image.name
      .replace(/\.\w+$/, '')
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim();
    if (stored) references.push(`![${description}](${ATTACHMENT_SCHEME}${stored.name})`);
  }
  clearTimeout(notice);
  return references;
}

export function AttachedImage({ name, alt }: { name: string; alt: string }): ReactElement {
  const { id } = useSession();
  const [missing, setMissing] = useState<string>();
  if (missing === name) return <Badge tone="warning">Image not in this notebook{alt && `: ${alt}`}</Badge>;
  return <img src={api.attachments.download.url({ id, name })} alt={alt} onError={() => setMissing(name)} />;
}
