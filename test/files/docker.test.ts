import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createWorkspace, launchScript, printed } from '../runs/launching.ts';
import { describeOnEngine } from '../sandboxes/kinds.ts';
import { firstAdmin } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { filesOf, outcomeOf } from './places.ts';

describeOnEngine('docker', 'files', (engine) => {
  test('go through a home and a run, whose programs can then change them, and a link is not followed', async () => {
    const base = await engine().derive('aether-base:files', { 'apt-get': 'true', npm: 'true' });
    const env = { AETHER_RUNTIME: 'docker', AETHER_DOCKER_SOCKET: engine().socket, AETHER_BASE_IMAGE: base };
    const server = await spawnServer({ env });
    onTestFinished(() => server.stop());
    const owner = await firstAdmin(server);
    const bytes = randomBytes(3_000_000);
    await filesOf(owner).put('data/random', bytes);

    const script = 'mv ~/data/random moved && ln -s ~ home && echo ready; sleep 300';
    const run = await launchScript(owner, (await createWorkspace(owner)).id, script);
    await printed(owner, run, 'ready');
    const files = filesOf(owner, { runId: run.id });
    expect(bytes.equals(Buffer.from(await (await files.download('moved')).arrayBuffer()))).toBe(true);
    expect(await outcomeOf(files.list('home/data'))).toBe('conflict: home is a link, not a folder.');
    await owner.api.runs.kill({ id: run.id });
  });
});
