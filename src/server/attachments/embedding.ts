// In an exported file an image travels inside the Markdown, as a `data:` address, which Jupyter shows as it is.
import { ATTACHMENT_REFERENCE, ATTACHMENT_SCHEME } from '../../common/attachments.ts';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import type { Attachments, StagedImage } from './attachments.ts';
import { contentTypeOf, imageName } from './images.ts';

const MAX_EMBEDDED_BYTES = 40 * 2 ** 20;
/** Only its start: a pattern that repeats over megabytes can overflow the engine's stack. */
const DATA_ADDRESS = /(?<=\]\(<?|\]: <?)data:image\/\w+;base64,/g;

/** The texts with each of the resource's images in place of the reference to it. */
export async function embedImages(
  attachments: Attachments,
  resourceId: string,
  texts: string[],
): Promise<string[]> {
  const addresses = new Map<string, string>();
  let bytesInAll = 0;
  for (const text of texts) {
    for (const [reference, name = ''] of text.matchAll(ATTACHMENT_REFERENCE)) {
      const bytes = await attachments.read(resourceId, name);
      if (!bytes) continue;
      bytesInAll += bytes.length;
      if (bytesInAll > MAX_EMBEDDED_BYTES) throw tooManyImages();
      addresses.set(reference, `data:${contentTypeOf(name)};base64,${bytes.toString('base64')}`);
    }
  }
  return texts.map((text) => text.replace(ATTACHMENT_REFERENCE, (found) => addresses.get(found) ?? found));
}

function tooManyImages(): AetherError {
  return new AetherError(
    'too_large',
    `An export carries at most ${formatBytes(MAX_EMBEDDED_BYTES)} of images.`,
    {
      remedy: 'Export it with --no-images, and get them with `aether attachments download`.',
    },
  );
}

/** The text with a reference in place of each embedded raster image, which is added to `images` by name. */
export function extractImages(text: string, images: Map<string, Buffer>): string {
  let [done, at] = ['', 0];
  for (const { index, 0: opening } of text.matchAll(DATA_ADDRESS)) {
    const start = index + opening.length;
    const end = start + text.slice(start).search(/[^A-Za-z0-9+/=]|$/);
    const bytes = Buffer.from(text.slice(start, end), 'base64');
    const name = imageName(bytes);
    if (!name) continue;
    images.set(name, bytes);
    done += text.slice(at, index) + ATTACHMENT_SCHEME + name;
    at = end;
  }
  return done + text.slice(at);
}

export async function stageImages(
  attachments: Attachments,
  images: Map<string, Buffer>,
): Promise<StagedImage[]> {
  const staged: StagedImage[] = [];
  for (const bytes of images.values()) {
    attachments.refuseTooLarge(bytes.length);
    staged.push(await attachments.stage(bytes));
  }
  return staged;
}
