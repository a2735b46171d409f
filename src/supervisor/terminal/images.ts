import { mkdir, writeFile } from 'node:fs/promises';
import { PASTED_IMAGES } from '../../common/supervisor/layout.ts';
import type { Requests } from '../../common/supervisor/protocol.ts';

export async function saveImage({ name, base64 }: Requests['image']): Promise<null> {
  await mkdir(PASTED_IMAGES, { recursive: true });
  await writeFile(`${PASTED_IMAGES}/${name}`, base64, 'base64');
  return null;
}
