import { setTimeout } from 'node:timers/promises';
import { firstAdmin } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, medianTime } from '../measure.ts';

const NOTEBOOKS = 1000;
const CELLS = 20;
const ROUNDS = 15;

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  const { api } = await firstAdmin(server);
  for (let notebook = 1; notebook <= NOTEBOOKS; notebook++) {
    const cells = Array.from({ length: CELLS }, (_, cell) => ({
      source: `select ${`sum(amount_${cell}), `.repeat(30)}region from orders_${notebook} group by all`,
    }));
    await api.notebooks.create({ name: `Report ${notebook}`, cells });
  }
  const rare = `orders_${NOTEBOOKS}`;
  while ((await api.resources.search({ text: rare })).items.length === 0) await setTimeout(100);

  const measures: Measure[] = [];
  for (const [where, text] of Object.entries({ one: rare, all: 'region amount' })) {
    const value = await medianTime(ROUNDS, () => api.resources.search({ text }));
    const name = `Search 1,000 notebooks (10 MB) for words in ${where} of them`;
    measures.push({ name, value, unit: 'ms', target: 100 });
  }
  await server.stop();
  return measures;
}
