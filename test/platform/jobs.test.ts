import { afterAll, beforeAll, expect, test } from 'vitest';
import { HOUR, type Job } from '../../src/server/platform/index.ts';
import { Jobs } from '../../src/server/platform/jobs.ts';
import { LEASE_MS, Leases } from '../../src/server/platform/leases.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('jobs and leases', (kind) => {
  let server: InProcessServer;
  let time = 1_000_000;
  const started: { jobs: Jobs; leases: Leases }[] = [];
  beforeAll(async () => {
    server = await startTestServer({ store: kind });
  });
  afterAll(async () => {
    for (const { jobs, leases } of started) await leases.close().then(() => jobs.stop());
    await server.stop();
  });

  /** Stands for one more server on the store. */
  async function runner(...kinds: Job[]) {
    const clock = { ahead: 0 };
    const parts = {
      store: server.platform.store,
      now: () => time + clock.ahead,
      log: server.platform.log.child({}, { level: 'silent' }),
    };
    const leases = new Leases(parts);
    const jobs = new Jobs({ ...parts, leases, shutdown: server.platform.shutdown });
    await jobs.start(kinds);
    started.push({ jobs, leases });
    return { jobs, leases, clock };
  }
  const transact = (work) => server.platform.store.transact(work);

  test('each job runs once, however many servers look, and only if its transaction commits', async () => {
    const ran: number[] = [];
    const job: Job<number> = { kind: 'once', run: async (n) => void ran.push(n) };
    const runners = [await runner(job), await runner(job)];
    await transact(async (tx) => {
      for (let n = 0; n < 20; n++) await runners[0].jobs.enqueue(tx, job, n);
    });
    const undone = transact((tx) =>
      runners[0].jobs.enqueue(tx, job, 99).then(() => Promise.reject(new Error('no'))),
    );
    await expect(undone).rejects.toThrow('no');
    await Promise.all(runners.map(({ jobs }) => jobs.drain()));
    expect(ran.sort((a, b) => a - b)).toEqual([...Array(20).keys()]);
  });

  test('a failed job is retried after a pause that doubles', async () => {
    const attempts: number[] = [];
    const job: Job<null> = {
      kind: 'flaky',
      async run() {
        if (attempts.push(time) < 3) throw new Error('not yet');
      },
    };
    const { jobs } = await runner(job);
    const start = time;
    await transact((tx) => jobs.enqueue(tx, job, null));
    for (let second = 0; second < 10; second++, time += 1000) await jobs.drain();
    expect(attempts.map((at) => at - start)).toEqual([0, 1000, 3000]);
  });

  test('jobs that wait on other hosts do not hold up the rest', async () => {
    let answer: () => void;
    const answered = new Promise<void>((resolve) => {
      answer = resolve;
    });
    const ran: string[] = [];
    const slow: Job<null> = {
      kind: 'slow',
      waitsOutside: true,
      run: () => answered.then(() => void ran.push('slow')),
    };
    const quick: Job<null> = { kind: 'quick', run: async () => void ran.push('quick') };
    const { jobs } = await runner(slow, quick);
    await transact(async (tx) => {
      for (let n = 0; n < 12; n++) await jobs.enqueue(tx, slow, null, -1);
      await jobs.enqueue(tx, quick, null);
    });
    await expect
      .poll(() => ran, { timeout: 10_000 })
      .toEqual(['quick'])
      .finally(answer);
    await jobs.drain();
    expect(ran).toHaveLength(13);
  });

  test('a recurring job runs once a period', async () => {
    let runs = 0;
    const job: Job = { kind: 'hourly', everyMs: HOUR, run: async () => void runs++ };
    const runners = [await runner(job), await runner(job)];
    for (let half = 0; half < 5; half++, time += HOUR / 2)
      await Promise.all(runners.map(({ jobs }) => jobs.drain()));
    expect(runs).toBe(3);
  });

  test('a job whose server has gone silent is taken over, and the first is told to stop', async () => {
    let begin: (signal: AbortSignal) => void;
    const begun = new Promise<AbortSignal>((resolve) => {
      begin = resolve;
    });
    const stuck: Job<null> = {
      kind: 'handed-over',
      run: (_, signal) =>
        new Promise((resolve) => {
          signal.addEventListener('abort', () => resolve());
          begin(signal);
        }),
    };
    const silent = await runner(stuck);
    await transact((tx) => silent.jobs.enqueue(tx, stuck, null));
    const signal = await begun;

    let takeovers = 0;
    const other = await runner({ kind: stuck.kind, run: async () => void takeovers++ });
    await other.jobs.drain();
    expect(takeovers).toBe(0);
    other.clock.ahead = 2 * LEASE_MS;
    await other.jobs.drain();
    expect(takeovers).toBe(1);
    await silent.leases.renew();
    expect(signal.aborted).toBe(true);
  });

  test('a lease has one holder, lasts while it is renewed, and lapses when it is not', async () => {
    const [first, second] = [(await runner()).leases, (await runner()).leases];
    const take = (leases: Leases) => transact((tx) => leases.take(tx, 'work'));
    const lease = await take(first);
    time += LEASE_MS - 1;
    await first.renew();
    time += LEASE_MS - 1;
    expect(await take(second)).toBeUndefined();
    time += 1;
    expect(await take(second)).toBeDefined();
    expect(await transact((tx) => lease.release(tx))).toBe(false);
    expect(await first.isHeld(server.platform.store.db, 'work')).toBe(true);
  });
});
