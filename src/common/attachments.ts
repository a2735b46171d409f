// How Markdown refers to an image that is stored with its notebook or document: `![Chart](attachment:<name>)`.

export const ATTACHMENT_SCHEME = 'attachment:';

/** Raster formats only: SVG can hold scripts. */
export const IMAGE_TYPES = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
} as const;

/** Its group is the name: a digest of the content, and the format. So a copy or an import keeps the name. */
export const ATTACHMENT_REFERENCE = /(?<=\]\(<?|\]: <?)attachment:([0-9a-f]{24}\.(?:png|jpg|gif|webp))/g;

export function attachmentsNamedIn(texts: string[]): string[] {
  const references = texts.flatMap((text) => [...text.matchAll(ATTACHMENT_REFERENCE)]);
  return [...new Set(references.map(([, name]) => name as string))];
}
