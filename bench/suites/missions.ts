// What a mission itself costs, with agents that take no time.
import { draft, task } from '../../test/missions/missions.ts';
import { firstAdmin } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const TASKS = 20;
const TRIES = 3;

const SHAPES: Record<string, (index: number) => string[]> = {
  independent: () => [],
  'in one chain': (index) => (index === 0 ? [] : [`t${index - 1}`]),
};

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
        const { id, run } = await draft({ server, admin }, { tasks });
        times.push(await timed(() => run().then(() => admin.api.missions.deliver({ id }))));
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
