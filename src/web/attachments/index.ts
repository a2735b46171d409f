// Images on their way into a notebook or document.
import { ATTACHMENT_SCHEME } from '../../common/attachments.ts';
import { api } from '../api/index.ts';
import { toast, toastError } from '../ui/index.ts';

const NOTICE_AFTER_MS = 500;

export function isImage(file: File): boolean {
  return file.type.startsWith('image/');
}

/** None if text was copied: a spreadsheet or word processor adds a picture of it. */
export function pastedFiles({ files, types }: DataTransfer): File[] {
  return types.includes('text/plain') && types.includes('text/html') ? [] : [...files];
}

export function pastedImages(pasted: DataTransfer): File[] {
  return pastedFiles(pasted).filter(isImage);
}

/** The address and description of each image that was stored. Of the others, the person is told. */
export async function uploadImages(id: string, images: File[]): Promise<{ src: string; alt: string }[]> {
  const notice = setTimeout(() => toast('Adding the image…'), NOTICE_AFTER_MS);
  const uploaded = [];
  for (const image of images) {
    const stored = await api.attachments.upload({ id }, { body: image }).catch(toastError);
    const alt = image.name
      .replace(/\.\w+$/, '')
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim();
    if (stored) uploaded.push({ src: ATTACHMENT_SCHEME + stored.name, alt });
  }
  clearTimeout(notice);
  return uploaded;
}
