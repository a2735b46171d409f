// What the sign-in page does, without a browser.
import { AetherError } from '../../src/common/errors.ts';
import { createClient } from '../../src/common/operations/client.ts';
import { routesOf } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';

/** The answer, with a client for the sign-in if one was made. */
export async function finish(url: string, body: { callback: string; secret: string }) {
  const response = await fetch(`${url}/api/v1/sso/finish`, { method: 'POST', body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw AetherError.fromBody(answer.error);
  const cookie = response.headers.get('set-cookie')?.split(';')[0];
  const api = cookie && createClient({ url, headers: { cookie } }, routesOf(operations));
  return { ...answer, api, me: await api?.auth.me({}) };
}
