// The device flow, under /login.
import { randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import { HOST, type State } from './state.ts';

/** A form, unless JSON is asked for. Errors have status 200 too. */
function answer(c, fields: Record<string, string | number>) {
  if (c.req.header('accept')?.includes('json')) return c.json(fields);
  return c.body(String(new URLSearchParams(fields)), 200, {
    'content-type': 'application/x-www-form-urlencoded',
  });
}

export function oauthRoutes(state: State) {
  return new Hono()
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
      const device = [...state.devices.values()].find(({ deviceCode }) => deviceCode === form.device_code);
      if (!device) return answer(c, { error: 'incorrect_device_code' });
      if (!device.token) return answer(c, { error: device.error ?? 'authorization_pending' });
      return answer(c, { access_token: device.token, token_type: 'bearer', scope: device.scopes.join(',') });
    });
}
