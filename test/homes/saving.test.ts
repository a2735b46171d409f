import { chmodSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/system-programs.js';
import { readinessOf } from '../agents/homes.ts';
import { createWorkspace, ended, launchScript } from '../runs/launching.ts';
import { describeOnEngine } from '../sandboxes/kinds.ts';
import { aether } from '../support/cli.ts';
import { TEST_IMAGE } from '../support/engines.ts';
import { addMember, firstAdmin } from '../support/people.ts';
import { spawnServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { inEnvironment, inRun } from './members.ts';

const TWO_HOURS = 2 * 3600_000;
const install = (word: string) =>
  `echo 'echo ${word}' | sudo sh -c 'cat >/usr/local/bin/tool; chmod +x /usr/local/bin/tool'`;
const LOOK = 'tool 2>/dev/null || echo no tool; test -e /usr/bin/yes || echo no yes';

async function setUp(env = {}) {
  const server = await startTestServer({ env });
  onTestFinished(() => server.stop());
  return { server, owner: await firstAdmin(server) };
}

/** Saves twice, and gives the rest of the walk as `reset`. */
async function savesAndResets(env: object, countSaved: (dataDir: string) => Promise<number>) {
  const { server, owner } = await setUp(env);
  const { id } = await createWorkspace(owner);
  const seen = async () => (await inRun(owner, LOOK, id)).logs;
  await inEnvironment(owner, `${install('one')}; rm /usr/bin/yes; touch ~/kept /tmp/scratch`);
  expect(await seen()).toBe('no tool\n');

  expect((await aether(['env', 'save'], { as: owner })).stdout).toContain('your system, as saved at');
  await inEnvironment(owner, install('two'));
  await owner.api.env.stop({});
  expect(await inEnvironment(owner, `${LOOK}; ls /tmp; whoami`)).toBe('two\nno yes\nagent\n');
  const run = await inRun(
    owner,
    `${LOOK}; whoami; touch /usr/local/bin/more 2>/dev/null || echo read-only`,
    id,
  );
  expect(run).toEqual({ state: 'completed', notices: [], logs: 'one\nno yes\nagent\nread-only\n' });
  expect(await inEnvironment(await addMember(owner), LOOK)).toBe('no tool\n');
  await owner.api.agents.create({ name: 'tool', headless: ['tool'] });
  expect(await readinessOf(owner, 'tool')).toMatchObject({ installed: true });

  await owner.api.env.save({});
  await server.advance(TWO_HOURS);
  expect([await seen(), await countSaved(server.dataDir)]).toEqual(['two\nno yes\n', 1]);
  return {
    server,
    owner,
    id,
    async reset() {
      expect(await owner.api.env.reset({})).toMatchObject({ state: 'stopped', savedAt: null });
      expect([await seen(), await inEnvironment(owner, `${LOOK}; ls ~`)]).toEqual([
        'no tool\n',
        'no tool\nkept\n',
      ]);
      await server.advance(TWO_HOURS);
      expect(await countSaved(server.dataDir)).toBe(0);
    },
  };
}

describeWith(['bubblewrap', 'apt'], 'the system of an environment, on bubblewrap', () => {
  test('keeps its changes, gives runs what was saved, and is reset', async () => {
    const saved = async (dataDir: string) =>
      readdirSync(join(dataDir, 'systems')).filter((name) => !name.startsWith('base-')).length;
    await (await savesAndResets({}, saved)).reset();
  }, 90_000);

  test("takes Debian packages, also in place of the host's, with nobody root on the host", async () => {
    const { server, owner } = await setUp();
    await inEnvironment(
      owner,
      `cd /tmp
      pack() {
        mkdir -p $1/DEBIAN $1/usr/bin $1/usr/share/doc/$1
        printf 'Package: %s\\nVersion: 99:1\\nArchitecture: %s\\nMaintainer: Owner <owner@example.com>\\nDescription: A test\\n' \\
          $1 $(dpkg --print-architecture) >$1/DEBIAN/control
        printf '#!/bin/sh\\necho %s from a package\\n' $2 >$1/usr/bin/$2
        printf '#!/bin/sh\\ntest $(id -u) = 0 && touch /run/pid && echo set up >/etc/%s.conf\\n' $2 >$1/DEBIAN/postinst
        chmod 755 $1/usr/bin/$2 $1/DEBIAN/postinst
        dpkg-deb --root-owner-group --build $1
      }
      pack greeter greet; pack hostname hostname
      sudo apt-get install --yes /tmp/greeter.deb /tmp/hostname.deb`,
    );
    await owner.api.env.save({});
    expect((await inRun(owner, 'greet; hostname; cat /etc/greet.conf')).logs).toBe(
      'greet from a package\nhostname from a package\nset up\n',
    );
    await owner.api.agents.create({ name: 'greeter', headless: ['greet', '{task}'] });
    expect(await readinessOf(owner, 'greeter')).toMatchObject({ installed: true });
    const installed = join(server.dataDir, 'sandboxes', owner.id, 'system/upper/usr/bin/greet');
    expect(statSync(installed).uid).not.toBe(0);
  }, 90_000);

  test('is read-only where bubblewrap has no overlays, and saving says so', async () => {
    // A sandbox is started with a /tmp of its own.
    const bin = mkdtempSync('/var/tmp/aether-old-bwrap-');
    chmodSync(bin, 0o755);
    onTestFinished(() => rmSync(bin, { recursive: true }));
    const old = `#!/bin/sh
      case "$*" in *--overlay-src*) echo 'bwrap: Unknown option --overlay-src' >&2; exit 1; esac
      exec ${findProgram('bubblewrap')} "$@"`;
    writeFileSync(join(bin, 'bwrap'), old, { mode: 0o755 });
    const server = await spawnServer({ env: { PATH: `${bin}:${process.env.PATH}` } });
    onTestFinished(() => server.stop());
    const owner = await firstAdmin(server);

    expect(await inEnvironment(owner, 'touch /usr/local/x 2>/dev/null || echo read-only')).toBe(
      'read-only\n',
    );
    const { code, stderr } = await aether(['env', 'save'], { as: owner });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/has no overlays.*\n.*~\/\.local.*0\.11/)]);
  });
});

for (const name of ['docker', 'podman'] as const) {
  describeOnEngine(name, 'the system of an environment', (engine) => {
    test("is committed for its member's runs alone, unless the workspace names an image", async () => {
      const base = await engine().derive('aether-base:plain', { 'apt-get': 'true', npm: 'true' });
      const env = {
        AETHER_RUNTIME: 'docker',
        AETHER_DOCKER_SOCKET: engine().socket,
        AETHER_BASE_IMAGE: base,
      };
      const savedImages = async () =>
        (await engine().api.json('GET /images/json')).filter(({ RepoTags }) =>
          /environments:\w+-/.test(RepoTags),
        );
      const { owner, id, reset } = await savesAndResets(env, async () => (await savedImages()).length);

      await inEnvironment(owner, 'mkdir /usr/etc; touch /usr/etc/npmrc');
      expect(await inEnvironment(owner, 'echo $NPM_CONFIG_GLOBALCONFIG')).toBe('/usr/etc/npmrc\n');

      await owner.api.env.stop({});
      const kept = (await engine().containers()).find(({ Names }) => Names[0].endsWith(owner.id));
      await engine().api.bytes(`DELETE /containers/${kept.Id}`);
      expect(await inEnvironment(owner, 'tool'), 'after its container was pruned').toBe('two\n');

      await owner.api.sandboxes.update({ id, image: TEST_IMAGE });
      expect(await inRun(owner, LOOK, id)).toMatchObject({
        logs: 'no tool\n',
        notices: [expect.stringContaining(`the workspace names the image ${TEST_IMAGE}`)],
      });
      await owner.api.sandboxes.update({ id, image: (await savedImages())[0].Id.slice(7, 19) });
      expect(JSON.stringify(await ended(owner, await launchScript(owner, id, LOOK)))).toContain(
        'theirs alone',
      );
      await owner.api.sandboxes.update({ id, image: null });
      await reset();
    }, 120_000);
  });
}
