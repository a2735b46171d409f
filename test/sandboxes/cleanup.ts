import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BubblewrapRuntime } from '../../src/server/sandboxes/index.ts';
import { stopProxy } from '../../src/server/sandboxes/proxy.ts';

/** Sandboxes and the proxy outlive a server. Call this after stopping it, before deleting its data directory. */
export async function stopSandboxes(dataDir: string): Promise<void> {
  if (!existsSync(join(dataDir, 'sandboxes'))) return;
  const runtime = new BubblewrapRuntime({ dataDir, distDir: '' });
  for (const id of await runtime.list()) await runtime.remove(id);
  await stopProxy(dataDir);
}
