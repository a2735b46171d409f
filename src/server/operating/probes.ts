// What a load balancer and Prometheus ask.
import { timingSafeEqual } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import type { Registry } from 'prom-client';
import {
  digestOf,
  type Gate,
  type HttpEnv,
  MINUTE,
  PLATFORM_ADMIN,
  type Platform,
  secretOf,
} from '../platform/index.ts';

const PATIENCE_MS = 2000;

export function probeRoutes(platform: Platform, gate: Gate): Hono<HttpEnv> {
  const { store, counters, config, shutdown } = platform;
  let metrics: Promise<Registry> | undefined;
  return new Hono<HttpEnv>()
    .get('/readyz', async (context) => {
      const [hasStore, hasBus] = await Promise.all([
        answers(store.db.selectFrom('settings').select('name').limit(1).execute()),
        answers(counters.add('readiness', 0, MINUTE)),
      ]);
      // Nearly all works without the bus, and losing it would take every server out of the balancer at once.
      const ok = hasStore && !shutdown.hasBegun;
      const stopping = shutdown.hasBegun || undefined;
      return context.json({ ok, store: hasStore, bus: hasBus, stopping }, ok ? 200 : 503);
    })
    .get('/metrics', async (context) => {
      const secret = secretOf(context.env.incoming);
      if (!isSame(secret, config.metricsToken))
        await gate.authorize(
          await gate.authenticate(secret, context.env.incoming),
          [PLATFORM_ADMIN],
          'metrics',
        );
      metrics ??= import('./metrics.ts').then(({ startMetrics }) => startMetrics(platform));
      const registry = await metrics;
      return context.body(await registry.metrics(), 200, { 'content-type': registry.contentType });
    });
}

async function answers(asking: Promise<unknown>): Promise<boolean> {
  const answered = Promise.allSettled([asking]).then(([{ status }]) => status === 'fulfilled');
  return Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
}

function isSame(given: string | undefined, expected: string | undefined): boolean {
  if (!given || !expected) return false;
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
}
