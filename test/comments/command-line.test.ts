import { expect, onTestFinished, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';

test('a terminal starts and reads a thread, and talks in the chat', async () => {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const as = await firstAdmin(server);
  const run = (...words) => aether(words, { as });
  await as.api.documents.create({ name: 'Plan', markdown: 'Warm the **cache**, then flush the cache' });

  const add = ['comments', 'add', 'plan', 'Which one,\n@admin@example.com?', '--quote', 'the cache'];
  expect(await run(...add)).toMatchObject({ code: 1, stderr: expect.stringContaining('2 times') });
  const { id } = JSON.parse((await run(...add, '--occurrence', '1', '--json')).stdout);
  expect((await run('comments', 'get', 'plan', id)).stdout).toMatch(
    /^> the cache\nopen\n\nFirst Admin .*\n {2}Which one,\n {2}@First Admin\?\n$/,
  );
  await run('chat', 'send', 'plan', 'Ready\u001b[2J');
  expect((await run('chat', 'show', 'plan')).stdout).toMatch(/^First Admin .*\n {2}Ready\ufffd\[2J\n$/);
  expect(await run('chat', 'send', 'plan', '@planner go on')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('the org has no model'),
  });
});
