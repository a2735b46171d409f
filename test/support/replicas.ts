// Two real server processes on one store, bus and data directory, behind a balancer with no sticky routing.
import { rmdirSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { listen } from './listening.ts';
import { firstAdmin, via } from './people.ts';
import { type SpawnedServer, spawnServer, startPair } from './servers.ts';

const PROBE_MS = 200;

/** Sends each request and socket to the next server that answers `/readyz`, and to none if none does. */
export async function startBalancer() {
  const targets: { port: number; isReady: boolean }[] = [];
  let turn = 0;
  function next() {
    const ready = targets.filter(({ isReady }) => isReady);
    return ready[turn++ % ready.length];
  }

  function relay(incoming: IncomingMessage, outgoing: ServerResponse) {
    const { method, url: path, headers } = incoming;
    const port = next()?.port;
    if (!port) return void outgoing.writeHead(503).end();
    const onward = request({ host: '127.0.0.1', port, method, path, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode as number, answer.rawHeaders).flushHeaders();
      answer.on('error', () => outgoing.destroy()).pipe(outgoing);
    });
    onward.on('error', () => (outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end()));
    outgoing.on('close', () => outgoing.writableFinished || onward.destroy());
    incoming.pipe(onward);
  }

  function relaySocket(incoming: IncomingMessage, client: Duplex, head: Buffer) {
    const port = next()?.port;
    if (!port) return void client.destroy();
    const onward = connect({ host: '127.0.0.1', port, noDelay: true });
    const lines = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    onward.write(head);
    onward.on('error', () => client.destroy()).pipe(client);
    client.on('error', () => onward.destroy()).pipe(onward);
    client.on('close', () => onward.destroy());
  }

  async function probe(target: (typeof targets)[number]) {
    const asking = fetch(`http://127.0.0.1:${target.port}/readyz`, { signal: AbortSignal.timeout(10_000) });
    target.isReady = await asking.then(async (answer) => (await answer.json()).ok).catch(() => false);
  }

  const listening = await listen(createServer({ keepAliveTimeout: 0 }, relay).on('upgrade', relaySocket));
  const timer = setInterval(() => targets.forEach(probe), PROBE_MS);
  return {
    url: `http://127.0.0.1:${listening.port}`,
    /** In the order in which they were added. */
    targets,
    add: (url: string) => targets.push({ port: Number(new URL(url).port), isReady: true }),
    async stop() {
      clearInterval(timer);
      await listening.stop();
    },
  };
}

/**
 * `settings` are added to those of both, and may name a database, Redis, bucket or data directory of the test's own.
 * `admin` talks to the balancer; `via(first, admin)` talks to one server.
 */
export async function startReplicas(settings: Record<string, string> = {}) {
  const balancer = await startBalancer();
  const shared = { AETHER_PUBLIC_URL: balancer.url, ...settings };
  const pair = await startPair<SpawnedServer>(({ env }) => spawnServer({ env: { ...env, ...shared } }));
  if (settings.AETHER_DATA_DIR) rmdirSync(pair.env.AETHER_DATA_DIR);
  const stop = () => pair.stop().finally(balancer.stop);
  try {
    for (const { url } of [pair.first, pair.second]) balancer.add(url);
    const admin = via(balancer, await firstAdmin(pair.first).catch(() => firstAdmin(pair.second)));
    return { ...pair, env: { ...pair.env, ...shared }, url: balancer.url, balancer, admin, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export type Replicas = Awaited<ReturnType<typeof startReplicas>>;
