// The device flow and the web flow, under /login.
import { createHash, randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import { HOST, type State } from './state.ts';

/** A form, unless JSON is asked for. Errors have status 200 too. */
function answer(c, fields: Record<string, string | number>) {
  if (c.req.header('accept')?.includes('json')) return c.json(fields);
  return c.body(String(new URLSearchParams(fields)), 200, {
    'content-type': 'application/x-www-form-urlencoded',
  });
}

function authorize(state: State, c) {
  const { client_id: clientId, redirect_uri, scope, code_challenge: challenge } = c.req.query();
  const app = state.apps.get(clientId);
  if (app?.callback !== redirect_uri) return c.notFound();
  const code = randomBytes(10).toString('hex');
  const account = state.browsing;
  if (account) state.codes.set(code, { account, scopes: scope.split(' '), clientId, challenge });
  const result = account ? { code } : { error: 'access_denied' };
  const query = { ...result, state: c.req.query('state'), iss: `https://${HOST}/login/oauth` };
  return c.redirect(`${redirect_uri}?${new URLSearchParams(query)}`);
}

function redeem(state: State, form) {
  if (state.apps.get(form.client_id)?.secret !== form.client_secret)
    return { error: 'incorrect_client_credentials' };
  const grant = state.codes.get(form.code);
  state.codes.delete(form.code);
  const challenge = createHash('sha256').update(form.code_verifier).digest('base64url');
  if (grant?.clientId !== form.client_id || grant.challenge !== challenge)
    return { error: 'bad_verification_code' };
  return { access_token: state.issueToken(grant.account, grant.scopes), token_type: 'bearer' };
}

export function oauthRoutes(state: State) {
  return new Hono()
    .get('/oauth/authorize', (c) => authorize(state, c))
    .post('/device/code', async (c) => {
      const { scope } = await c.req.parseBody();
      const code = randomBytes(4).toString('hex').toUpperCase().replace(/..../, '$&-');
      const deviceCode = randomBytes(20).toString('hex');
      state.devices.set(code, { deviceCode, scopes: String(scope).split(/[ ,]/) });
      const timing = { expires_in: 900, interval: 1 };
      return answer(c, {
        device_code: deviceCode,
        user_code: code,
        verification_uri: `https://${HOST}/login/device`,
        ...timing,
      });
    })
    .post('/oauth/access_token', async (c) => {
      const form = await c.req.parseBody();
      if (form.code) return answer(c, redeem(state, form));
      const device = [...state.devices.values()].find(({ deviceCode }) => deviceCode === form.device_code);
      if (!device) return answer(c, { error: 'incorrect_device_code' });
      if (!device.token) return answer(c, { error: device.error ?? 'authorization_pending' });
      return answer(c, { access_token: device.token, token_type: 'bearer', scope: device.scopes.join(',') });
    });
}
