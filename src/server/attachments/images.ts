import { createHash } from 'node:crypto';
import { IMAGE_TYPES } from '../../common/attachments.ts';
import { AetherError } from '../../common/errors.ts';

type Format = keyof typeof IMAGE_TYPES;

/** How each format's first bytes read in hexadecimal. */
const SIGNATURES: [Format, RegExp][] = [
  ['png', /^89504e470d0a1a0a/],
  ['jpg', /^ffd8ff/],
  ['gif', /^474946383[79]61/],
  ['webp', /^52494646.{8}57454250/],
];

/** Undefined unless the bytes are of a raster format. What the sender calls them counts for nothing. */
export function imageName(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 12);
  const [format] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  return format && `${createHash('sha256').update(bytes).digest('hex').slice(0, 24)}.${format}`;
}

export function requireImageName(bytes: Buffer): string {
  const name = imageName(bytes);
  if (name) return name;
  throw new AetherError('unsupported_media_type', 'That is not a PNG, JPEG, GIF or WebP image.', {
    remedy: 'Save it in one of those formats.',
  });
}

export function contentTypeOf(name: string): string {
  return IMAGE_TYPES[name.slice(name.indexOf('.') + 1) as Format];
}
