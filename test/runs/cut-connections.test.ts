import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../sandboxes/view.ts';
import { firstAdmin, socketOf } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { createWorkspace, launchScript, logsOf, openTerminal } from './launching.ts';

const KEYS = ['<', 'é日', 'abc', '>'];
/** A client's short WebSocket frame has two bytes of header and four of mask. */
const WIRE_BYTES = KEYS.reduce((sum, keys) => sum + 6 + Buffer.byteLength(keys), 0);

/** A relay that passes on the handshake and then only `allowed` bytes, before it ends or resets the connection. */
async function startCutter(serverUrl: string) {
  const plan = { allowed: 0, resets: false };
  const relay = createServer((client) => {
    const upstream = connect(Number(new URL(serverUrl).port), '127.0.0.1');
    for (const socket of [client, upstream]) socket.on('error', () => socket.destroy());
    upstream.on('data', (bytes) => client.write(bytes)).on('close', () => client.destroy());
    client.once('data', (handshake) => {
      upstream.write(handshake);
      let typed = Buffer.alloc(0);
      client.on('data', (bytes) => {
        typed = Buffer.concat([typed, bytes]);
        if (typed.length !== WIRE_BYTES) return;
        upstream.write(typed.subarray(0, plan.allowed), () =>
          plan.resets ? upstream.resetAndDestroy() : upstream.end(),
        );
      });
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  return { plan, url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}` };
}

describeWith(['bubblewrap'], "a viewer's connection", () => {
  test('cut at any byte, by an end or a reset, leaves the agent an exact prefix of what was typed', async () => {
    const server = await startTestServer();
    onTestFinished(() => server.stop());
    const owner = await firstAdmin(server);
    const script = 'stty raw -echo; printf ready; cat';
    const run = await launchScript(owner, (await createWorkspace(owner)).id, script, { mode: 'interactive' });
    const watcher = await openTerminal(owner, run);
    await watcher.shows('ready');
    const cutter = await startCutter(server.url);

    for (const resets of [false, true]) {
      for (let allowed = 0; allowed <= WIRE_BYTES; allowed++) {
        Object.assign(cutter.plan, { allowed, resets });
        const socket = socketOf({ url: cutter.url, token: owner.token }, `/runs/${run.id}/terminal`);
        await once(socket, 'message');
        await until(() => watcher.last('control')?.viewers.length === 2);
        for (const keys of KEYS) socket.send(Buffer.from(keys));
        await until(() => watcher.last('control')?.viewers.length === 1);
        watcher.type('|');
        watcher.send({ type: 'release-control' });
      }
    }
    watcher.type('.');
    const logs = await until(async () => (await logsOf(owner, run)).match(/^ready(.*)\|\.$/)?.[1]);

    const received = logs.split('|');
    const prefixes = ['', ...KEYS.map((_, last) => KEYS.slice(0, last + 1).join(''))];
    expect(received).toHaveLength(2 * (WIRE_BYTES + 1));
    expect(received.filter((text) => !prefixes.includes(text))).toEqual([]);
    expect([...new Set(received.slice(0, WIRE_BYTES + 1))]).toEqual(prefixes);
  });
});
