import { isUtf8 } from 'node:buffer';
import { MARKDOWN_PATH } from '../../common/documents/file-names.ts';
import { MAX_DOCUMENT_BYTES } from '../../common/documents/limits.ts';
import { AetherError } from '../../common/errors.ts';
import { MAX_NAME_LENGTH } from '../../common/operations/fields.ts';

/** A file's text, with its byte order mark if it has one, so that an export can give back the same bytes. */
export function decodeFile(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8');
  throw new AetherError(
    'unreadable_file',
    'This file is not UTF-8 text: it is binary, or in another encoding.',
    {
      remedy: 'Save it as Markdown with the UTF-8 encoding, and import it again.',
    },
  );
}

export function checkSource(markdown: string): void {
  if (Buffer.byteLength(markdown) > MAX_DOCUMENT_BYTES) {
    throw new AetherError(
      'too_large',
      'At most 2 MB of Markdown can be imported, written or committed at once.',
      {
        remedy: 'Split the text into several documents.',
      },
    );
  }
  if (markdown.includes('\0')) {
    throw new AetherError(
      'unreadable_file',
      'This is not UTF-8 text: it holds NUL bytes, as binary and UTF-16 files do.',
      {
        remedy: 'Save it as Markdown with the UTF-8 encoding, and import it again.',
      },
    );
  }
}

export function nameFromFile(filename = ''): string {
  const name = filename.replace(MARKDOWN_PATH, '').replace(/\p{Cc}+/gu, ' ');
  return name.slice(0, MAX_NAME_LENGTH).trim() || 'Untitled';
}
