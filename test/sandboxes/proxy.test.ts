import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type RequestOptions, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkedAddress } from '../../src/common/outbound.ts';
import { createProxy } from '../../src/proxy/proxy.ts';
import { OutboundProxy } from '../../src/server/sandboxes/index.ts';
import { findLabelled, labelOf } from '../../src/server/sandboxes/labels.ts';
import { stopProxy } from '../../src/server/sandboxes/proxy.ts';
import { describeWith } from '../support/suites.ts';
import { createRig, DIST_DIR, git, temporaryDir } from './rig.ts';

/** A server of the test's own, which says what it was asked, or serves the files of a folder. */
async function startOrigin(folder?: string) {
  const seen: string[] = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    seen.push(
      `${method} ${headers.host}${url} ${headers['proxy-authorization'] ?? ''}${await text(incoming)}`,
    );
    const path = folder && join(folder, new URL(url, 'http://origin').pathname);
    const body = path ? await readFile(path).catch(() => null) : 'hello';
    response.writeHead(body === null ? 404 : 200).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, seen };
}

describe('the proxy', () => {
  // Every name leads to the test's own server, so even a broken guard would reach nothing else.
  async function startProxy() {
    const policy = { mayReachPrivate: false, allowedHosts: ['allowed.test'] };
    const proxy = createProxy((host) => checkedAddress(host, policy, async () => ['127.0.0.1']));
    const socketPath = join(temporaryDir(), 'proxy.sock');
    await once(proxy.listen(socketPath), 'listening');
    onTestFinished(() => void proxy.close().closeAllConnections());
    return async (options: RequestOptions, body = '') => {
      const isTunnel = options.method === 'CONNECT';
      const sent = request({ socketPath, agent: false, ...options }).end(body);
      const [response, socket, head] = await once(sent, isTunnel ? 'connect' : 'response');
      if (isTunnel && response.statusCode === 200)
        socket.write('GET /inside HTTP/1.0\r\nhost: tunnel\r\n\r\n');
      return [response.statusCode, `${head ?? ''}${await text(socket ?? response)}`];
    };
  }

  test('forwards a request to the checked address, under the name that was checked', async () => {
    const [origin, send] = [await startOrigin(), await startProxy()];
    const headers = { host: 'other.test', 'proxy-authorization': 'for the proxy' };
    const path = `http://allowed.test:${origin.port}/a?b=c`;
    expect(await send({ method: 'POST', path, headers }, 'body')).toEqual([200, 'hello']);
    expect(origin.seen).toEqual([`POST allowed.test:${origin.port}/a?b=c body`]);
  });

  test('opens a tunnel', async () => {
    const [origin, send] = [await startOrigin(), await startProxy()];
    const answer = await send({ method: 'CONNECT', path: `allowed.test:${origin.port}` });
    expect(answer).toEqual([200, expect.stringMatching(/hello$/)]);
  });

  test('refuses what the guard refuses, says why, and sends nothing', async () => {
    const [origin, send] = [await startOrigin(), await startProxy()];
    const refusal = [403, expect.stringContaining('AETHER_ALLOWED_HOSTS')];
    expect(await send({ path: `http://other.test:${origin.port}/` })).toEqual(refusal);
    expect(await send({ method: 'CONNECT', path: `other.test:${origin.port}` })).toEqual(refusal);
    expect(origin.seen).toEqual([]);
  });

  test('answers a malformed request with 400', async () => {
    const send = await startProxy();
    expect((await send({ path: '/no-host' }))[0]).toBe(400);
    expect((await send({ method: 'CONNECT', path: 'allowed.test' }))[0]).toBe(400);
  });
});

describeWith(['bubblewrap'], 'a sandbox', () => {
  test('git in a sandbox clones through the proxy, which is started once and can be replaced', async () => {
    const rig = await createRig();
    git(rig.repository.dir, 'update-server-info');
    const origin = await startOrigin(rig.repository.dir);
    const options = { dataDir: rig.dataDir, distDir: DIST_DIR, allowedHosts: ['127.0.0.1'] };
    const proxies = () => findLabelled(labelOf(realpathSync(rig.dataDir), 'proxy'));
    await new OutboundProxy(options).ensure();
    await expect.poll(proxies).toHaveLength(1);
    const first = proxies();
    await new OutboundProxy(options).ensure();
    expect([first.length, proxies()]).toEqual([1, first]);

    const clone = `git clone -q http://127.0.0.1:${origin.port}/ /tmp/copy`;
    const agent = await rig.launch(
      `${clone} 2>/dev/null || echo no direct way
    export no_proxy= NO_PROXY=; until test -e ~/go; do sleep 0.05; done; ${clone}; cat /tmp/copy/readme.txt`,
      { outbound: true },
    );
    await stopProxy(rig.dataDir);
    await new OutboundProxy(options).ensure();
    await (await rig.launch('touch ~/go')).exited();
    expect(await agent.output()).toBe('no direct way\none\n');
  });
});
