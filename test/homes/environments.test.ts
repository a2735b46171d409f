import { afterAll, beforeAll, expect, test } from 'vitest';
import { viewTerminal } from '../runs/launching.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

const join = (person: Person, shell: number) => viewTerminal(person, `/environment/terminal?shell=${shell}`);

describeWith(['bubblewrap'], 'an environment', () => {
  let server: SpawnedServer;
  let admin: Person;
  beforeAll(async () => {
    server = await spawnServer();
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  test('starts once for all who ask together, and a stop ends its shells', async () => {
    const member = await addMember(admin);
    const { env } = member.api;
    expect(await env.get({})).toMatchObject({ state: 'stopped', shells: [] });
    await Promise.all([1, 2, 3].map(() => env.openShell({})));
    expect(await env.get({})).toMatchObject({ state: 'running', shells: [1, 2, 3] });

    const terminal = await join(member, 2);
    terminal.type('echo "in $PWD"\r');
    await terminal.shows('in /home/agent');
    await env.stop({});
    expect([await terminal.closed, terminal.last('exit')]).toEqual([1000, { type: 'exit', exitCode: null }]);
    expect(await env.get({})).toMatchObject({ state: 'stopped', shells: [] });
  });

  test('keeps a typed command through a crash of the server, and no admin reaches it', async () => {
    const member = await addMember(admin);
    const { shell } = await member.api.env.openShell({ typed: 'echo $((6 * 7))nd' });
    await server.kill();
    await server.start();

    await admin.api.auth.setAdminMode({ on: true });
    expect(await (await join(admin, shell)).closed).toBe(4404);
    const terminal = await join(member, shell);
    await terminal.shows('echo $((6 * 7))nd');
    expect(terminal.text()).not.toContain('42nd');
    terminal.type('\r');
    await terminal.shows('42nd');
    await expect(member.api.env.openShell({ typed: 'ls\n' })).rejects.toMatchObject({
      code: 'invalid_input',
    });
  });
});
