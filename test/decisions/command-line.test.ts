import { expect, onTestFinished, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';

async function plan(markdown: string) {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const as = await firstAdmin(server);
  const { id } = await as.api.documents.create({ name: 'Plan', markdown });
  async function run(...words) {
    const { code, stdout, stderr } = await aether(words, { as });
    expect({ code, stderr: code ? stderr : '' }).toEqual({ code: 0, stderr: '' });
    return stdout;
  }
  return { id, api: as.api, run };
}

test('a terminal asks, answers, pins and refreshes, and exports it all as ordinary Markdown', async () => {
  const { id, api, run } = await plan('Caching\n=======\n\nWarm the *cache*.\n');
  const source = "select 'a|b *c*' as region, range::int as total from range(2)";
  const notebook = await api.notebooks.create({ name: 'Sales', cells: [{ name: 'by_region', source }] });
  await api.notebooks.run({ id: notebook.id });

  await run('questions', 'ask', 'plan', 'Which cache?', '--options', 'Redis', '--options', 'In process');
  const [question] = (await api.questions.list({ id })).items;
  await run('questions', 'answer', 'plan', question.id, '--choices', 'Redis', '--text', 'We run it <b>.');
  expect(await run('decisions', 'list', 'plan')).toMatch(
    /Which cache\? +Redis: We run it <b>\. +First Admin/,
  );
  await run('evidence', 'pin', 'plan', 'Sales', 'by_region', '--view', 'chart');
  const [evidence] = (await api.evidence.list({ id })).items;
  await api.cells.update({ id: notebook.id, cellId: 'by_region', source: source.replace('(2)', '(21)') });
  await api.notebooks.run({ id: notebook.id });
  expect(await run('evidence', 'compare', 'plan', evidence.id)).toMatch(
    /rows added +19\n\nadded:\nREGION +TOTAL\na\|b /,
  );
  await run('evidence', 'refresh', 'plan', evidence.id);
  const thread = await api.comments.add({ id, body: 'At start', quote: 'Warm' });
  await api.comments.accept({ id, threadId: thread.id });

  const text = await run('documents', 'export', 'plan', '--records');
  expect(
    text.replace(/^.*\| ([1-9]|1[0-8]) \|\n/gm, '').replace(/on \d{4}-\d\d-\d\d at \d\d:\d\d UTC/g, 'then'),
  ).toMatchInlineSnapshot(`
    "Caching
    =======

    Warm the *cache*.

    > **Question: Which cache?**
    >
    > - [x] Redis
    > - [ ] In process
    >
    > Answer: We run it \\<b>.
    >
    > *Decided by First Admin then.*

    > **Evidence: by_region**
    >
    > \`\`\`sql
    > select 'a|b *c*' as region, range::int as total from range(21)
    > \`\`\`
    >
    > | region | total |
    > | --- | --: |
    > | a\\|b \\*c\\* | 0 |
    > | a\\|b \\*c\\* | 19 |
    >
    > *The first 20 of 21 rows. Run by First Admin then.*

    ## Decisions

    > **Comment on “Warm”**
    >
    > First Admin: At start
    >
    > *Accepted by First Admin then.*
    "
  `);
});
