import { expect, onTestFinished, test } from 'vitest';
import { API_PREFIX, endpointOf } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';
import { mailedLink } from '../support/accounts.ts';
import { addMember, firstAdmin } from '../support/people.ts';
import { startSmtp } from '../support/receivers.ts';
import { startTestServer } from '../support/servers.ts';
import { send } from './requests.ts';

test('a mailed link leads to this server, whatever host the request named', async () => {
  const smtp = await startSmtp();
  const server = await startTestServer({ env: { ...smtp.env, AETHER_TRUSTED_PROXIES: '127.0.0.1' } });
  onTestFinished(() => server.stop().then(smtp.stop));
  const admin = await firstAdmin(server);
  const headers = {
    authorization: `Bearer ${admin.token}`,
    host: 'elsewhere.test',
    origin: 'http://elsewhere.test',
    'x-forwarded-host': 'elsewhere.test',
  };
  for (const [operation, input] of [
    [operations.account.requestReset, { email: admin.email }],
    [operations.account.requestProof, {}],
  ]) {
    const url = server.url + API_PREFIX + endpointOf(operation).path;
    const { link } = await mailedLink(smtp, admin.email, () => send(url, { headers }, input));
    expect(new URL(link).origin).toBe(server.url);
  }
});

test('without a public URL, a reset link to copy has the address that the admin called', async () => {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const admin = await firstAdmin(server);
  const { id } = await addMember(admin);
  const headers = { authorization: `Bearer ${admin.token}`, host: 'team.test:8088' };
  for (const operation of [operations.members.resetLink, operations.platform.resetLink]) {
    const url = server.url + API_PREFIX + endpointOf(operation).path.replace('{id}', id);
    const { text } = await send(url, { headers }, {});
    expect(new URL(JSON.parse(text).link).origin).toBe('http://team.test:8088');
  }
});
