import { expect, onTestFinished, test } from 'vitest';
import { addMember, firstAdmin } from '../support/people.ts';
import { startRedis } from '../support/redis.ts';
import { spawnServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

test('metrics are for the scraper and the platform admin, and name routes but nothing of anyone', async () => {
  const token = 'a token for the scraper'.replaceAll(' ', '-');
  const server = await startTestServer({ env: { AETHER_METRICS_TOKEN: token } });
  onTestFinished(server.stop);
  const admin = await firstAdmin(server);
  const member = await addMember(admin);
  const scrape = (secret) =>
    fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${secret}` } });
  const statuses = await Promise.all(
    ['', 'wrong', member.token, admin.token].map(async (secret) => (await scrape(secret)).status),
  );
  expect(statuses).toEqual([401, 401, 403, 200]);
  await admin.api.resources.get({ id: admin.homeFolderId });
  const text = await (await scrape(token)).text();
  expect(text).toMatch(
    /^aether_http_request_duration_seconds_count\{method="GET",route="\/api\/v1\/resources\/:id",status="200"\} 1$/m,
  );
  expect(text).toMatch(/^process_resident_memory_bytes \d+$/m);
  expect(text).not.toContain(admin.homeFolderId);
});

describeWith(['redis'], 'a server that loses its bus', () => {
  test('is ready and says so, and what it logs for a request has the id of the answer', async () => {
    const redis = await startRedis();
    const server = await spawnServer({ env: { AETHER_REDIS_URL: redis.url, AETHER_LOG_LEVEL: 'debug' } });
    onTestFinished(server.stop);
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
    await redis.stop();
    const ready = await fetch(`${server.url}/readyz`);
    expect([ready.status, await ready.json()]).toEqual([200, { ok: true, store: true, bus: false }]);
    const alive = await fetch(`${server.url}/healthz`, { headers: { 'x-request-id': 'from-the-proxy' } });
    expect([alive.status, alive.headers.get('x-request-id')]).toEqual([200, 'from-the-proxy']);
    await expect
      .poll(server.output)
      .toMatch(new RegExp(`"requestId":"${ready.headers.get('x-request-id')}".*"/readyz"`));
  });
});
