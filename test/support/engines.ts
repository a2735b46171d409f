// Real container engines, each on a socket and data root of its own, with no network to give.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createTar } from 'nanotar';
import { findProgram } from '../../scripts/system-programs.js';
import { faultOf } from '../../src/server/sandboxes/choice.ts';
import { Engine } from '../../src/server/sandboxes/docker/engine.ts';
import { endProcess, scratchDir } from './processes.ts';
import { rootArchive } from './root-archive.ts';

export type EngineName = 'docker' | 'podman';

/** Has what the supervisor and the tests' agents need. */
export const TEST_IMAGE = 'aether-test:1';

function dockerArguments(dir: string, socket: string) {
  writeFileSync(join(dir, 'daemon.json'), JSON.stringify({ 'deprecated-key-path': join(dir, 'key.json') }));
  return [
    ...['--config-file', join(dir, 'daemon.json'), '--data-root', join(dir, 'data')],
    ...['--exec-root', join(dir, 'run'), '--pidfile', join(dir, 'pid'), '-H', `unix://${socket}`],
    ...['--iptables=false', '--bridge=none', '--ip-forward=false', '--ip-masq=false', '--live-restore'],
  ];
}

function podmanArguments(dir: string, socket: string) {
  const ulimits = 'default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]';
  writeFileSync(join(dir, 'containers.conf'), `[containers]\n${ulimits}\n`);
  return [
    ...['--root', join(dir, 'data'), '--runroot', join(dir, 'run'), '--tmpdir', join(dir, 'tmp')],
    ...['--runtime', 'runc', '--cgroup-manager', 'cgroupfs', '--events-backend', 'none'],
    ...['--network-config-dir', join(dir, 'networks'), 'system', 'service', '--time=0', `unix://${socket}`],
  ];
}

export async function startEngine(name: EngineName) {
  const dir = scratchDir(name);
  const socket = join(dir, 'engine.sock');
  const api = new Engine(() => socket);
  const args = (name === 'docker' ? dockerArguments : podmanArguments)(dir, socket);
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, CONTAINERS_CONF: join(dir, 'containers.conf') };
  let child: ChildProcess;

  async function start() {
    const log = openSync(join(dir, 'log'), 'a');
    child = spawn(findProgram(name), args, { cwd: dir, env, stdio: ['ignore', log, log] });
    while (await faultOf(api.ping())) {
      if ((child.exitCode ?? child.signalCode) !== null)
        throw new Error(readFileSync(join(dir, 'log'), 'utf8'));
      await delay(50);
    }
  }

  async function expectSuccess(route: string, query: Record<string, string>, body: Buffer) {
    for await (const { error } of api.reports(route, { query, body })) if (error) throw new Error(error);
  }

  const containers = () => api.json('GET /containers/json', { query: { all: '1' } });
  await start();
  await expectSuccess('POST /images/create', { fromSrc: '-', repo: TEST_IMAGE }, await rootArchive());
  return {
    socket,
    api,
    containers,
    start,
    /** Its containers go on running. */
    halt: () => endProcess(child, 'SIGTERM'),
    /** Makes an image of the test image and these programs, each a shell script. A null removes one. */
    async derive(image: string, programs: Record<string, string | null>) {
      const steps = Object.entries(programs).map(([program, script]) =>
        script === null ? `RUN rm /usr/bin/${program}` : `COPY ${program} /usr/bin/`,
      );
      const files = Object.entries(programs).map(([name, script]) => ({
        name,
        data: `#!/bin/sh\n${script}\n`,
        attrs: { mode: '755' },
      }));
      const dockerfile = { name: 'Dockerfile', data: [`FROM ${TEST_IMAGE}`, ...steps].join('\n') };
      const body = Buffer.from(createTar([dockerfile, ...files]));
      await expectSuccess('POST /build', { t: image, networkmode: 'host', forcerm: '1' }, body);
      return image;
    },
    async stop() {
      if (child.exitCode !== null) await start();
      for (const { Id } of await containers()) {
        await faultOf(api.bytes(`POST /containers/${Id}/kill`));
        await faultOf(api.bytes(`DELETE /containers/${Id}`, { query: { force: '1' } }));
      }
      await endProcess(child, 'SIGTERM');
      const run = promisify(execFile);
      const mounts = readFileSync('/proc/mounts', 'utf8')
        .split('\n')
        .map((line) => line.split(' ')[1]);
      for (const mount of mounts.filter((path) => path?.startsWith(`${dir}/`)).reverse())
        await run('umount', ['--lazy', mount]);
      await run('rm', ['-rf', dir]);
    },
  };
}

export type TestEngine = Awaited<ReturnType<typeof startEngine>>;
