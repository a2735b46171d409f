import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addMember, firstAdmin, share } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { notebookOf, rowsOf } from './rig.ts';

const pngOf = (size) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), randomBytes(size - 8)]);

describeOnEachStore('images, copies and templates', (store) => {
  let server: Awaited<ReturnType<typeof startTestServer>>;
  let owner: Awaited<ReturnType<typeof firstAdmin>>;
  let member: typeof owner;
  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
    member = await addMember(owner);
  });
  afterAll(() => server.stop());

  async function showImage(id, body) {
    const { name } = await owner.api.attachments.upload({ id }, { body });
    await owner.api.cells.add({ id, kind: 'markdown', source: `See ![it](attachment:${name}).` });
    return name;
  }
  const bytesOf = async (person, id, name) =>
    Buffer.from(await (await person.api.attachments.download({ id, name })).arrayBuffer());
  async function purge(id) {
    await owner.api.resources.trash({ id });
    await owner.api.resources.purge({ id });
    await server.advance(0);
  }

  test('an image is served as what its bytes are, stored once, and removed with its notebook', async () => {
    const { id } = await notebookOf(owner);
    const body = pngOf(100);
    const name = await showImage(id, body);
    expect(await showImage(id, body)).toBe(name);
    expect((await owner.api.attachments.list({ id })).items).toMatchObject([{ name, byteSize: 100 }]);
    expect(Object.fromEntries((await owner.api.attachments.download({ id, name })).headers)).toMatchObject({
      'content-type': 'image/png',
      'x-content-type-options': 'nosniff',
      'content-disposition': expect.stringMatching(/^attachment/),
    });
    const own = await notebookOf(member);
    await expect(bytesOf(member, own.id, name)).rejects.toMatchObject({ code: 'not_found' });

    const folder = join(server.dataDir, 'blobs', 'attachments');
    expect(existsSync(folder)).toBe(true);
    await purge(id);
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    ['SVG', '<svg xmlns="http://www.w3.org/2000/svg"/>', 'unsupported_media_type'],
    ['nothing', '', 'unsupported_media_type'],
    ['a byte too many', pngOf(10 * 2 ** 20 + 1), 'too_large'],
  ])('%s is refused as an image', async (_, body, code) => {
    const { id } = await notebookOf(owner);
    await expect(owner.api.attachments.upload({ id }, { body })).rejects.toMatchObject({ code });
    expect((await owner.api.attachments.list({ id })).items).toEqual([]);
  });

  test.each(['md', 'ipynb'])('an export as %s carries an image of the largest size', async (format) => {
    const { id } = await notebookOf(owner);
    const image = pngOf(10 * 2 ** 20);
    const name = await showImage(id, image);
    const body = await (await owner.api.notebooks.export({ id, format })).text();
    const imported = await member.api.notebooks.import({ filename: `sales.${format}` }, { body });
    expect(imported.cells).toMatchObject([{ source: `See ![it](attachment:${name}).` }]);
    expect((await bytesOf(member, imported.id, name)).equals(image)).toBe(true);
    expect(await (await owner.api.notebooks.export({ id, format, images: false })).text()).toContain(name);
  });

  test("Jupyter's attachments become images, and those that cannot are counted", async () => {
    const image = pngOf(50);
    const attachments = {
      'my plot (1).png': { 'image/png': `${image.toString('base64')}\n` },
      'a.svg': { 'image/svg+xml': 'PHN2Zy8+' },
    };
    const cells = [{ cell_type: 'markdown', source: '![p](attachment:my%20plot%20(1).png)', attachments }];
    const body = JSON.stringify({ nbformat: 4, cells });
    const { id, notes, ...imported } = await owner.api.notebooks.import({ filename: 'a.ipynb' }, { body });
    const [, name] = /^!\[p\]\(attachment:(\w+\.png)\)$/.exec(imported.cells[0].source);
    expect(await bytesOf(owner, id, name)).toEqual(image);
    expect(notes).toEqual([expect.stringContaining('left out (1)')]);
  });

  test("a viewer's copy is private, has all that they may view, and outlives the original", async () => {
    const { id } = await notebookOf(owner, {
      name: 'total',
      source: 'select code from sales',
      hideSource: true,
    });
    await owner.api.parameters.set({ id, name: 'n', type: 'number', value: '1' });
    await owner.api.tables.upload({ name: 'sales.csv', parentId: id }, { body: 'code,n\n007,1\n' });
    const closed = await owner.api.tables.upload({ name: 'pay.csv', parentId: id }, { body: 'a,b\n1,2\n' });
    const image = pngOf(60);
    const name = await showImage(id, image);
    await owner.api.attachments.upload({ id }, { body: pngOf(70) });
    await share(owner, id, member, ['view']);
    await share(owner, closed.id, member, []);
    const linked = await owner.api.tables.upload({ name: 'costs.csv' }, { body: 'a,b\n1,2\n' });
    await owner.api.tables.link({ id: linked.id, notebookId: id });

    const { cells, parameters } = await owner.api.notebooks.get({ id });
    const copy = await member.api.notebooks.duplicate({ id });
    expect(copy).toMatchObject({ name: 'Sales (copy)', parentId: member.homeFolderId, cells, parameters });
    expect(copy.notes).toEqual([expect.stringContaining('lacks 2 tables that you may not view')]);
    await expect(owner.api.notebooks.get({ id: copy.id })).rejects.toMatchObject({ code: 'not_found' });
    await purge(id);

    expect((await member.api.tables.list({ parentId: copy.id })).items).toMatchObject([{ sqlName: 'sales' }]);
    expect((await member.api.attachments.list({ id: copy.id })).items).toMatchObject([{ name }]);
    expect(await bytesOf(member, copy.id, name)).toEqual(image);
    expect(await rowsOf(member, (await member.api.notebooks.run({ id: copy.id })).items[0])).toEqual([
      ['007'],
    ]);
  });

  test('a copy links to the tables that the original links to', async () => {
    const { id } = await notebookOf(owner);
    const table = await owner.api.tables.upload({ name: 'rates.csv' }, { body: 'a,b\n1,2\n' });
    await owner.api.tables.link({ id: table.id, notebookId: id });
    const copy = await owner.api.notebooks.duplicate({ id });
    expect(copy.notes).toEqual([]);
    expect((await owner.api.tables.list({ parentId: copy.id })).items).toMatchObject([{ id: table.id }]);
  });

  test('a template is listed for those who may view it, until it is withdrawn', async () => {
    const { id } = await notebookOf(owner);
    const listed = async () => (await member.api.templates.list({})).items.map((template) => template.id);
    await owner.api.templates.add({ id });
    expect(await listed()).toEqual([]);
    await share(owner, id, member, ['view']);
    await member.api.notebooks.duplicate({ id });
    expect(await listed()).toEqual([id]);
    await owner.api.templates.remove({ id });
    expect(await listed()).toEqual([]);
  });
});
