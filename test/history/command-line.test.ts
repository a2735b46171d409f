import { expect, test } from 'vitest';
import { notebookOf } from '../notebooks/rig.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';

test('a terminal shows a diff, restores a cell, and finds text and past queries', async () => {
  const server = await startTestServer();
  try {
    const as = await firstAdmin(server);
    const output = async (...words) => (await aether(words, { as })).stdout;
    const { id } = await notebookOf(as, { name: 'totals', source: 'select\n  walrus' });
    await as.api.cells.update({ id, cellId: 'totals', source: 'select\n  narwhal' });
    expect(await output('versions', 'diff', 'Sales')).toBe(
      '@@ totals changed\n  select\n-   walrus\n+   narwhal\n',
    );

    const first = (await as.api.versions.list({ id })).items[1].id;
    await output('versions', 'restore', 'Sales', first, '--cell', 'totals');
    await server.advance(5000);
    expect(await output('resources', 'search', 'WALRUS')).toMatch(/notebook +Sales +totals select walrus\n$/);

    await output('query', 'select 6 * 7 as answer');
    expect(await output('history', 'list', 'answer')).toMatch(
      /succeeded +1 +\d+ +select 6 \* 7 as answer\n$/,
    );
  } finally {
    await server.stop();
  }
});
