import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

export const MOST_SHELL_KILOBYTES = 200;

/** The gzipped size of the scripts and styles that the web app's page names, which every visit waits for. */
export function shellKilobytes(webDir: string): number {
  const assets = readFileSync(join(webDir, 'index.html'), 'utf8').match(/assets\/[\w.-]+\.(js|css)/g) ?? [];
  return assets.reduce((sum, asset) => sum + gzipSync(readFileSync(join(webDir, asset))).length / 1000, 0);
}
