import { formatBytes } from '../../common/bytes.ts';
import { MAX_IMAGE_BYTES } from '../../common/runs/terminal-socket.ts';
import { copyText, toast, toastError } from '../ui/index.ts';
import type { TerminalSession } from './terminal-session.ts';

export type ImageUpload = (options: { body: File; signal: AbortSignal }) => Promise<{ path: string }>;

/** Puts each image in the sandbox, and pastes its path without Enter. */
export async function sendImages(send: ImageUpload, session: TerminalSession, files: File[]): Promise<void> {
  for (const file of files) {
    const path = await upload(send, file);
    if (!path || session.paste(`${path} `)) continue;
    toast('The image is in the sandbox, but you do not have control.', {
      action: { label: 'Copy its path', run: () => void copyText(path) },
    });
  }
}

async function upload(send: ImageUpload, file: File): Promise<string | undefined> {
  if (file.size > MAX_IMAGE_BYTES) {
    const description = `It is ${formatBytes(file.size)}, and the limit is ${formatBytes(MAX_IMAGE_BYTES)}.`;
    toast(`${file.name} is too large.`, { tone: 'danger', description });
    return undefined;
  }
  const cancelling = new AbortController();
  const dismiss = toast(`Sending ${file.name}…`, {
    tone: 'progress',
    action: { label: 'Cancel', run: () => cancelling.abort() },
  });
  try {
    return (await send({ body: file, signal: cancelling.signal })).path;
  } catch (error) {
    if (!cancelling.signal.aborted) toastError(error);
    return undefined;
  } finally {
    dismiss();
  }
}
