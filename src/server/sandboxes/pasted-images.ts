import { buffer } from 'node:stream/consumers';
import { PASTED_IMAGES } from '../../common/supervisor/layout.ts';
import type { Requests } from '../../common/supervisor/protocol.ts';
import { requireImageName } from '../attachments/index.ts';
import type { Call } from '../platform/index.ts';

/** Checks an uploaded image, has `save` put it in a sandbox, and gives its path there. */
export async function pasteImage(
  { upload, audit }: Pick<Call, 'upload' | 'audit'>,
  save: (image: Requests['image']) => Promise<unknown>,
): Promise<{ path: string }> {
  const bytes = await buffer(upload);
  const name = requireImageName(bytes);
  await save({ name, base64: bytes.toString('base64') });
  audit({ name, byteSize: bytes.length });
  return { path: `${PASTED_IMAGES}/${name}` };
}
