import { expect, onTestFinished, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';

test('a shared provider is added and turned on from the command line', async () => {
  const server = await startTestServer();
  onTestFinished(server.stop);
  const admin = await firstAdmin(server);
  async function run(line: string) {
    const { code, stdout, stderr } = await aether(line.split(' '), { as: admin });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  await run('shared-sso create GitHub --kind github --client-id app --client-secret secret');
  await run('sso admit github --enabled --github-orgs one,two --domains example.com');
  expect(await run('sso list')).toMatch(/GitHub +github .* example\.com/);
  expect((await admin.api.sso.list({})).items).toMatchObject([{ enabled: true, githubOrgs: ['one', 'two'] }]);
});
