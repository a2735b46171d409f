import { spawn } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../scripts/system-programs.js';
import { endProcess, freePort, scratchDir, waitForOutput } from '../support/processes.ts';
import type { Pair } from './certificates.ts';

const DOCS = readFileSync(join(import.meta.dirname, '../../docs/https.md'), 'utf8');
const TEMPORARY = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

/** A real nginx with the configuration in the docs, but for its two ports and the certificate's paths. */
export async function startNginx(upstream: string, pair: Pair) {
  const dir = scratchDir('nginx');
  const port = await freePort();
  const site = DOCS.split('```nginx')[1]
    .split('```')[0]
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('http://127.0.0.1:8088', upstream)
    .replace(/\S+fullchain\.pem/, pair.AETHER_TLS_CERT)
    .replace(/\S+privkey\.pem/, pair.AETHER_TLS_KEY);
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; pid nginx.pid; error_log stderr notice; events {}
     http { access_log off; ${TEMPORARY.map((name) => `${name}_temp_path ${name};`).join(' ')}\n${site} }`,
  );
  const child = spawn(findProgram('nginx') as string, ['-p', dir, '-c', 'nginx.conf', '-e', 'stderr']);
  await waitForOutput(child, /start worker process/);
  return {
    url: `https://127.0.0.1:${port}`,
    async stop() {
      await endProcess(child, 'SIGTERM');
      rmSync(dir, { recursive: true });
    },
  };
}
