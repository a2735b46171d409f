import { expect, onTestFinished, test } from 'vitest';
import { createWorkspace, launchScript, printed } from '../runs/launching.ts';
import { describeOnEngine } from '../sandboxes/kinds.ts';
import { TEST_IMAGE } from '../support/engines.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { createClient, echoServer } from './clients.ts';

describeOnEngine('docker', 'SSH into a container', (engine) => {
  test('has commands, a terminal, SFTP and forwards', async () => {
    const server = await startTestServer({
      env: { AETHER_RUNTIME: 'docker', AETHER_DOCKER_SOCKET: engine().socket },
    });
    onTestFinished(server.stop);
    const owner = await firstAdmin(server);
    const client = await createClient(owner);
    onTestFinished(client.remove);
    await client.register();
    const { id } = await createWorkspace(owner);
    await owner.api.sandboxes.update({ id, image: TEST_IMAGE });
    const run = await launchScript(owner, id, echoServer(4000));
    await printed(owner, run, 'listening');
    const host = `${run.id}@aether`;

    expect((await client.run('scp', [`${client.key.file}.pub`, `${host}:copy`])).code).toBe(0);
    expect((await client.run('ssh', [host, 'cat /dev/stdin copy'], 'a ')).stdout).toBe(
      `a ${client.key.text}`,
    );
    expect((await client.run('ssh', ['-tt', host, 'test -t 1'])).code).toBe(0);
    expect((await client.run('ssh', ['-W', 'localhost:4000', host], 'a')).stdout).toBe('agot 1');
  });
});
