import { afterAll, beforeAll, expect } from 'vitest';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, type ServerOptions, startTestServer } from '../support/servers.ts';

/** Comes round too seldom to fire during a test that winds the clock by days. */
export const SELDOM = '0 0 29 2 *';

export const PATIENT = { timeout: 30_000, interval: 20 };

export function useWorld(options: ServerOptions | (() => ServerOptions)) {
  const world = {} as { server: InProcessServer; admin: Person; member: Person };
  beforeAll(async () => {
    world.server = await startTestServer(typeof options === 'function' ? options() : options);
    world.admin = await firstAdmin(world.server);
    world.member = await addMember(world.admin);
  });
  afterAll(() => world.server.stop());
  return world;
}

/** A schedule, with short ways to fire it and to read what came of that. */
export async function scheduleOf(owner: Person, input) {
  const { id } = await owner.api.schedules.create({ cron: SELDOM, ...input });
  return handleOn(owner, id);
}

export function handleOn(owner: Person, id: string) {
  const { schedules, results, inbox } = owner.api;
  const history = async () => (await schedules.history({ id, limit: 500 })).items;
  const statuses = async () => (await history()).map(({ status }) => status);
  async function ended() {
    await expect.poll(async () => (await statuses())[0], PATIENT).toMatch(/succeeded|failed/);
    return (await history())[0];
  }
  async function fire() {
    await schedules.run({ id });
    return ended();
  }
  return {
    id,
    history,
    ended,
    fire,
    get: () => schedules.get({ id }),
    reaches: (expected: string[]) => expect.poll(statuses, PATIENT).toEqual(expected),
    /** Fires it, and gives the rows of its last step. */
    async rows() {
      const { error, steps } = await fire();
      expect(error).toBeNull();
      return (await results.rows({ id: steps.at(-1).resultId })).rows;
    },
    notices: async () => (await inbox.list({})).items.filter(({ resource }) => resource.id === id),
    accept: async () => schedules.accept({ id, fingerprint: (await schedules.review({ id })).fingerprint }),
  };
}

/** Winds the clock to a little after the schedule's next time. */
export async function untilDue(server: InProcessServer, schedule, extraMs = 0) {
  const { nextAt } = await schedule.get();
  await server.advance(Date.parse(nextAt) - server.platform.now() + 5 + extraMs);
  return nextAt;
}
