import { firstAdmin, type Person } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, medianTime, timed } from '../measure.ts';
import { planOf } from '../plans.ts';

const TRIES = 9;

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  return measureAs(await firstAdmin(server)).finally(() => server.stop());
}

async function measureAs({ api }: Person): Promise<Measure[]> {
  const body = planOf(2_000_000);
  let id = '';
  const importing = await timed(async () => ({ id } = await api.documents.import({}, { body })));
  const { items } = await api.blocks.list({ id, types: ['paragraph'], limit: 500 });
  const block = (index: number) => ({ id: items[200 + index].id, digest: items[200 + index].digest });
  const edit = (operation: Parameters<typeof api.blocks.edit>[0]['operations'][0]) =>
    api.blocks.edit({ id, operations: [operation] });
  const work = {
    'Read 100 blocks': (attempt: number) => api.blocks.list({ id, from: items[attempt * 50].id }),
    'Insert a block': (attempt: number) =>
      edit({ op: 'insert', after: block(attempt).id, markdown: 'A **new** step.' }),
    'Replace a block': (attempt: number) =>
      edit({
        op: 'replace',
        ...block(attempt),
        markdown: items[200 + attempt].markdown.replace('keeps', 'holds'),
      }),
    'Move a block': (attempt: number) => edit({ op: 'move', ...block(TRIES + attempt) }),
    'Delete a block': (attempt: number) => edit({ op: 'delete', ...block(2 * TRIES + attempt) }),
  };
  const measures: Measure[] = [];
  for (const [name, each] of Object.entries(work)) {
    const value = await medianTime(TRIES, each);
    measures.push({
      name: `${name} in 2 MB (baseline: importing all of it)`,
      value,
      unit: 'ms',
      target: importing / 20,
      baseline: importing,
    });
  }
  return measures;
}
