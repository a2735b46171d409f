import { randomBytes } from 'node:crypto';
import type { Node } from '@tiptap/pm/model';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { contentOf } from '../../src/common/documents/shared-tree.ts';
import { blockStart, edit, insert, remove, replace } from '../documents/drafts.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

const SOURCE = 'Goals\n=====\n\nWarm the __cache__\n\n* drop\n\nStays\n\nHere\n\nMoves\n';

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

const markdownOf = async (id) => (await admin.api.documents.get({ id })).markdown;

/** A document in which one block was changed, one removed, one moved and one added. */
async function edited() {
  const { id } = await admin.api.documents.create({ markdown: SOURCE });
  const { client, doc } = await joinRoom(admin, id, SCHEMA_VERSION);
  const kept = contentOf(doc).get(3);
  let moved: Node;
  edit(doc, replace('Warm', 'Fill'));
  edit(doc, remove(2));
  edit(doc, (tr) => {
    moved = tr.doc.child(4);
    remove(4)(tr);
  });
  edit(doc, (tr) => tr.insert(blockStart(tr, 1), moved));
  edit(doc, insert(5, '> New'));
  await client.whenSaved();
  const version = (await admin.api.versions.list({ id })).items.at(-1).id;
  return { id, version, client, kept };
}

test('a diff names each block that changed, in a terminal too', async () => {
  const { id, version, client } = await edited();
  client.close();
  const { stdout } = await aether(['documents', 'diff', id, version, '--since'], { as: admin });
  expect(stdout.split('\n')).toEqual([
    '@@ Text under “Goals” changed; Moved',
    '  Moves',
    '@@ Text under “Goals” changed',
    '- Warm the **cache**',
    '+ Fill the **cache**',
    '@@ List under “Goals” removed',
    '- * drop',
    '@@ Quote under “Goals” added',
    '+ > New',
    '',
  ]);
});

test('a restore gives back the file as it was imported, leaves alone what is the same, and can be undone', async () => {
  const { id, version, client, kept } = await edited();
  const before = await markdownOf(id);
  await admin.api.documents.restore({ id, version });
  expect(await markdownOf(id)).toBe(SOURCE);
  await expect.poll(() => kept.parent.toString()).toContain('drop');
  expect(kept._item.deleted).toBe(false);
  client.close();

  const replaced = (await admin.api.versions.list({ id })).items[1].id;
  await admin.api.documents.restore({ id, version: replaced });
  expect(await markdownOf(id)).toBe(before);
});

test('blocks are brought back one at a time', async () => {
  const { id, version, client } = await edited();
  client.close();
  const { blocks } = await admin.api.documents.diff({ id, version, since: true });
  for (const { blockId } of blocks.slice(0, 3))
    await admin.api.documents.restore({ id, version, block: blockId });
  expect(await markdownOf(id)).toBe(`${SOURCE}\n> New\n`);
  await expect(admin.api.documents.restore({ id, version, block: blocks[3].blockId })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('an export carries its images, and imports again even if they make it larger than a text may be', async () => {
  const { documents, attachments, blocks } = admin.api;
  const image = Buffer.concat([Buffer.from('GIF89a'), randomBytes(1_700_000)]);
  const { id } = await documents.create({ markdown: 'Chart\n' });
  const { name } = await attachments.upload({ id }, { body: image });
  const markdown = `![Chart](attachment:${name})\n`;
  await blocks.rewrite({ id, markdown, revision: (await blocks.list({ id })).revision });
  expect(await (await documents.export({ id, images: false })).text()).toBe(markdown);

  const file = await (await documents.export({ id })).text();
  expect(file === `![Chart](data:image/gif;base64,${image.toString('base64')})\n`).toBe(true);
  const copy = await documents.import({}, { body: file });
  expect(await markdownOf(copy.id)).toBe(markdown);
  expect((await (await documents.export({ id: copy.id })).text()) === file).toBe(true);
});

test('a large image in angle brackets, as Google Docs writes it, is imported and exported again', async () => {
  const { documents } = admin.api;
  const image = Buffer.concat([Buffer.from('GIF89a'), randomBytes(1_700_000)]);
  const file = `![][image1]\n\n[image1]: <data:image/gif;base64,${image.toString('base64')}>\n`;
  const { id } = await documents.import({}, { body: file });
  expect(await markdownOf(id)).toMatch(/\[image1\]: <attachment:\w+\.gif>/);
  expect((await (await documents.export({ id })).text()) === file).toBe(true);
});
