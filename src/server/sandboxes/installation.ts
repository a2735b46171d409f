import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The supervisor's one native module. */
export const NATIVE_PTY = `@lydell/node-pty-linux-${process.arch}/pty.node`;

/** Its file, wherever the package manager put that. */
export function nativePtyOf(distDir: string): string {
  const nodePty = createRequire(join(distDir, 'supervisor.cjs')).resolve('@lydell/node-pty');
  return createRequire(nodePty).resolve(NATIVE_PTY);
}
