// What a mission itself costs, with agents that take no time.
import { setTimeout } from 'node:timers/promises';
import { draft, task } from '../../test/missions/missions.ts';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const TASKS = 20;
const TRIES = 3;
const POLL_MS = 50;

const SHAPES: Record<string, (index: number) => string[]> = {
  independent: () => [],
  'in one chain': (index) => (index === 0 ? [] : [`t${index - 1}`]),
};

async function carryOut({ api }: Person, id: string): Promise<void> {
  await api.missions.approve({ id });
  while ((await api.missions.get({ id })).working) await setTimeout(POLL_MS);
  await api.missions.deliver({ id });
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  try {
    const admin = await firstAdmin(server);
    const measures: Measure[] = [];
    for (const [shape, dependenciesOf] of Object.entries(SHAPES)) {
      const tasks = Array.from({ length: TASKS }, (_, index) =>
        task(`t${index}`, `echo done > ${index}.txt`, { dependsOn: dependenciesOf(index) }),
      );
      const times: number[] = [];
      for (let attempt = 0; attempt < TRIES; attempt++) {
        const { id } = await draft({ server, admin }, { tasks });
        times.push(await timed(() => carryOut(admin, id)));
      }
      measures.push({
        name: `Each of ${TASKS} instant tasks, ${shape}, from approval to delivery`,
        value: median(times) / TASKS,
        unit: 'ms',
        target: 500,
      });
    }
    return measures;
  } finally {
    await server.stop();
  }
}
