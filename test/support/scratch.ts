import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A global set-up: one temporary folder for the whole run, removed after it. Its name is short, for sockets' sake. */
export default function shareScratch() {
  const folder = mkdtempSync(join(tmpdir(), 'ae'));
  // Databases and sandboxes run as other users.
  chmodSync(folder, 0o1777);
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
