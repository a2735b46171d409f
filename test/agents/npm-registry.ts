// A registry on loopback, whose packages have the real agents' names and a shell script for a program.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import type { NpmPackage } from '../../src/common/agents/profiles.ts';

/** In a sandbox, 127.0.0.1 is the sandbox. */
export const REGISTRY_HOST = '127.0.0.2';

export async function startRegistry() {
  const packages = new Map<string, { manifest: { version: string }; tarball: Buffer }>();
  const requests: string[] = [];
  let held = Promise.resolve();
  const server = createServer(async (request, response) => {
    const [name = '', file] = decodeURIComponent(request.url ?? '')
      .slice(1)
      .split('/-/');
    requests.push(name);
    const found = packages.get(name);
    if (!found) return response.writeHead(404).end('{}');
    if (file) return held.then(() => response.end(found.tarball));
    const { version } = found.manifest;
    const versions = {
      [version]: { ...found.manifest, dist: { tarball: `${url}/${name}/-/${version}.tgz` } },
    };
    response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
    response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
  });
  await once(server.listen(0, REGISTRY_HOST), 'listening');
  const url = `http://${REGISTRY_HOST}:${(server.address() as AddressInfo).port}`;
  return {
    requests,
    npmrc: `registry=${url}\naudit=false\nfetch-retries=0\nupdate-notifier=false\n`,
    publish({ name, program }: NpmPackage, version: string, script = `echo ${program} ${version}`) {
      const manifest = { name, version, bin: { [program]: 'cli.sh' } };
      const files = [
        { name: 'package/package.json', data: JSON.stringify(manifest) },
        { name: 'package/cli.sh', data: `#!/bin/sh\n${script}\n`, attrs: { mode: '755' } },
      ];
      packages.set(name, { manifest, tarball: gzipSync(createTar(files)) });
    },
    /** Downloads hang until the function that this gives is called. */
    hold() {
      let release = () => {};
      held = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
