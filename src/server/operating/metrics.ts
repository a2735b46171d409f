// Loaded at the first scrape, so that a server which nobody watches pays nothing. No label holds anyone's text.
import { statfs } from 'node:fs/promises';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { VERSION } from '../../common/version.ts';
import type { Platform } from '../platform/index.ts';

export function startMetrics({ requests, store, config, now, log }: Platform): Registry {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 50 });

  const durations = new Histogram({
    name: 'aether_http_request_duration_seconds',
    help: 'Time until an answer starts, by route.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers,
  });
  requests.on('answered', ({ ms, ...labels }) => durations.observe(labels, ms / 1000));

  /** One that cannot be read is left out, so that the rest are still there in an outage. */
  function gauge(
    name: string,
    help: string,
    label: string,
    read: () => Promise<{ key: string; value: number }[]>,
  ): void {
    const metric = new Gauge({
      name,
      help,
      labelNames: [label],
      registers,
      async collect(): Promise<void> {
        const values = await read().catch((err: unknown) => log.warn({ err }, `could not read ${name}`));
        metric.reset();
        for (const { key, value } of values ?? []) metric.set({ [label]: key }, value);
      },
    });
  }

  const jobs = store.db
    .selectFrom('jobs')
    .select(({ fn }) => ['kind as key', fn.countAll<number>().as('value')])
    .groupBy('kind');
  gauge('aether_info', 'The release that runs.', 'version', async () => [{ key: VERSION, value: 1 }]);
  gauge('aether_jobs_due', 'Background jobs that are running or waiting to.', 'kind', () =>
    jobs.where('run_at', '<=', now()).execute(),
  );
  gauge('aether_jobs_failing', 'Background jobs that wait to be tried again.', 'kind', () =>
    jobs.where('attempts', '>', 0).execute(),
  );
  gauge('aether_runs', 'Runs, on all servers.', 'state', () =>
    store.db
      .selectFrom('runs')
      .select(({ fn }) => ['state as key', fn.countAll<number>().as('value')])
      .groupBy('state')
      .execute(),
  );
  gauge('aether_data_dir_bytes', "The data directory's file system.", 'space', async () => {
    const { bsize, bavail, blocks } = await statfs(config.dataDir);
    return [
      { key: 'free', value: bsize * bavail },
      { key: 'total', value: bsize * blocks },
    ];
  });
  return register;
}
