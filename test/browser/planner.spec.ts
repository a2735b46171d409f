import { pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { heldReply, PROVIDERS, startModel } from '../support/model.ts';
import { clickAfter, editorOf, expectMarkdown, start } from './documents.ts';
import { expect, expectAccessible, photograph, test } from './fixtures.ts';

test.afterAll(removeScratchDirs);

const edit = (...operations) => ['edit_document', { operations }];
const blockIn = ({ results }, words) => new RegExp(`@@ (\\w+) \\S+\\n${words}`).exec(results[0])[1];

for (const provider of PROVIDERS) {
  test(`the Planner drafts, asks and revises while a person types (${provider})`, async ({
    admin,
    member,
  }) => {
    const model = await startModel();
    await model.addTo(admin, provider);
    const look = (name) => provider === 'anthropic' && photograph(admin.page, name);
    const shop = await pushedWorkspace(admin, 'Shop', { 'src/prices.ts': 'export function priceOf() {}\n' });
    const id = await start('# Faster prices\n\nWe need some cache. My notes:\n', admin, member);
    await admin.api.documents.tie({ id, workspaceId: shop.id });
    const drafted = heldReply('I drafted the plan, ');
    model.script(
      {
        text: 'Reading the code first.',
        calls: [
          ['read_document', {}],
          ['search_files', { text: 'priceOf' }],
        ],
      },
      ({ results }) => ({
        calls: [
          ['pin_evidence', { title: 'Lookups a day', sql: 'select 4200 as lookups' }],
          [
            'ask_team',
            {
              question: 'Where does the cache live?',
              options: [{ label: 'Redis' }, { label: 'In process' }],
            },
          ],
          edit({
            op: 'insert',
            markdown: `## Steps\n\nWrap \`priceOf\` in \`${results[1].split(':')[0]}\`.`,
          }),
        ],
      }),
      drafted.reply,
      { calls: [['read_document', {}]] },
      (asked) => {
        const block = blockIn(asked, 'We need');
        const decision_id = /Decision (\w{24})/.exec(asked.said[0])[1];
        return {
          calls: [
            edit({ op: 'substitute', id: block, find: 'some cache', markdown: 'a Redis cache' }),
            ['link_decision', { decision_id, block_ids: [block] }],
          ],
        };
      },
      { text: 'The plan now uses **Redis**.' },
      heldReply('Looking').reply,
    );

    let typed = '';
    let isTyping = true;
    await clickAfter(member.page, 'My notes:');
    const typeOn = async (until) => {
      isTyping = true;
      const typing = (async () => {
        while (isTyping) {
          const word = ` w${typed.length}`;
          typed += word;
          await member.page.keyboard.type(word, { delay: 60 });
        }
      })();
      await until().finally(() => (isTyping = false));
      await typing;
    };

    const { page } = admin;
    await page.getByRole('button', { name: /^Chat/ }).click();
    const box = page.getByRole('textbox', { name: 'Message' });
    const messages = page.getByRole('log', { name: 'Messages' });
    await box.pressSequentially('@pl');
    await page.getByRole('option', { name: /Planner/ }).click();
    await box.pressSequentially('draft a plan');
    await typeOn(async () => {
      await box.press('Enter');
      await expect(messages).toContainText('I drafted the plan,');
    });
    const caret = editorOf(member.page).locator('[data-name="Planner, for First Admin"]');
    await expect(
      editorOf(member.page).locator('p', { hasText: 'src/prices.ts' }).locator('[data-name^="Planner"]'),
    ).toBeAttached();
    await expect(member.page.getByText(/added by Planner, for First Admin/)).toBeVisible();
    await expect(member.page.getByText('Asked by Planner, for First Admin')).toBeVisible();
    await look('planner-working');
    drafted.finish('and have one question.');
    await expect(caret).toHaveCount(0);

    await page.getByRole('radio', { name: 'Redis' }).click();
    await typeOn(async () => {
      await page.getByRole('button', { name: 'Submit' }).click();
      await expect(messages.getByRole('article').last()).toContainText('The plan now uses Redis.');
    });
    await expectMarkdown(admin, id).toContain(`We need a Redis cache. My notes:${typed}\n`);
    expect((await admin.api.decisions.list({ id })).items).toMatchObject([{ link: 'linked' }]);

    for (const words of ['check it', 'and shorten it'])
      await member.api.chat.send({ id, body: `@planner ${words}` });
    await messages.getByRole('button', { name: 'Steps' }).last().click();
    await expect(messages).toContainText('Looking');
    await look('planner-queue');
    await expectAccessible(page);
    await messages.getByRole('button', { name: 'Take off the queue' }).click();
    await expect(messages.getByText(/^Queued/)).toBeHidden();
    await messages.getByRole('button', { name: 'Stop' }).click();
    await expect(messages).toContainText('Stopped by First Admin.');

    await page.getByRole('button', { name: 'Refresh' }).click();
    await page.getByRole('button', { name: 'Pin the new result' }).click();
    await expect(page.getByText(/Refreshed by First Admin/)).toBeVisible();
    await model.stop();
  });
}
