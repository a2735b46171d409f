// The program inside every sandbox. It serves the server's requests, and outlives the server.
import { statSync } from 'node:fs';
import { createServer } from 'node:net';
import { parseArgs } from 'node:util';
import { HEAD_START_OPTION } from '../common/supervisor/head-start.ts';
import { INSIDE, LISTENING_FD } from '../common/supervisor/layout.ts';
import { followHeadStart } from './git/head-start.ts';
import { listenInContainer, listenInPod } from './listening.ts';
import { watchMemory } from './memory.ts';
import { HAS_PROXY, relayProxy } from './proxy-relay.ts';
import { serve } from './requests.ts';
import { tidyWhenIdle } from './tidying.ts';

const ORPHAN_CHECK_MS = 10_000;

// Node starts a debugger on this signal, and an agent may well send it to every process named node.
process.on('SIGUSR1', () => {});
process.title = 'aether-supervisor';

const { values: given } = parseArgs({
  options: {
    pod: { type: 'boolean' },
    listen: { type: 'boolean' },
    'memory-mb': { type: 'string' },
    [HEAD_START_OPTION]: { type: 'string' },
  },
});

if (given[HEAD_START_OPTION]) followHeadStart(given[HEAD_START_OPTION]);
if (HAS_PROXY) relayProxy();
if (given.listen) listenInContainer((socket) => void serve(socket));
else if (given.pod) listenInPod((socket) => void serve(socket));
else createServer((socket) => void serve(socket)).listen({ fd: LISTENING_FD });
if (given['memory-mb']) watchMemory(Number(given['memory-mb']) * 1024);
tidyWhenIdle();

// Once the data directory is deleted, no server will ever come to stop this sandbox.
setInterval(() => {
  if (statSync(INSIDE.state).nlink === 0) process.exit();
}, ORPHAN_CHECK_MS);
