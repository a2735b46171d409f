// The process through which HTTP and HTTPS leave the sandboxes of one data directory. It outlives the
// server, so that agents keep their connections through a restart.
import { lookup } from 'node:dns/promises';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { ID_PATTERN } from '../common/ids.ts';
import { LISTENING_FD, PROXY_READY } from '../common/supervisor/layout.ts';
import { addressUnder } from './policy.ts';
import { createProxy } from './proxy.ts';

const IDLE_CHECK_MS = 30_000;

const { values: given, positionals } = parseArgs({
  options: { listen: { type: 'string' } },
  allowPositionals: true,
});
const [policyPath = '', sandboxesDir = ''] = positionals;

async function resolve(host: string): Promise<string[]> {
  return (await lookup(host, { all: true })).map((found) => found.address);
}

/** The policy is read each time, so that a restarted server's settings apply at once. */
async function addressOf(host: string): Promise<string> {
  return addressUnder(JSON.parse(readFileSync(policyPath, 'utf8')), host, resolve);
}

let wasUsed = false;
const proxy = createProxy(addressOf).on('connection', () => {
  wasUsed = true;
});
// A container cannot inherit a socket.
if (given.listen) {
  rmSync(given.listen, { force: true });
  proxy.listen({ path: given.listen, writableAll: true }, () => console.error(PROXY_READY));
} else {
  proxy.listen({ fd: LISTENING_FD });
}

// The server connects before it starts a sandbox, so the proxy never leaves just as one arrives.
setInterval(() => {
  const hasSandboxes =
    existsSync(sandboxesDir) && readdirSync(sandboxesDir).some((name) => ID_PATTERN.test(name));
  if (!hasSandboxes && !wasUsed) process.exit();
  wasUsed = false;
}, IDLE_CHECK_MS);
