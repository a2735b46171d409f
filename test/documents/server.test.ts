import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { MAX_DOCUMENT_BYTES } from '../../src/common/documents/limits.ts';
import { contentOf, readBlocks } from '../../src/common/documents/shared-tree.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { canonical, EVERYTHING, edit, parse, remove, replace } from './drafts.ts';

const WINDOWS_FILE = `\uFEFF${EVERYTHING.replaceAll('\n', '\r\n')}`;

describeOnEachStore('documents', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  const exported = async (id, options = {}) =>
    Buffer.from(await (await admin.api.documents.export({ id, ...options })).arrayBuffer()).toString();

  async function open(person, id) {
    const room = await joinRoom(person, id, SCHEMA_VERSION);
    onTestFinished(() => room.client.close());
    return room;
  }

  async function openTogether(markdown) {
    const { id } = await admin.api.documents.create({ markdown });
    await share(admin, id, member, ['view', 'edit']);
    return { id, first: await open(admin, id), second: await open(member, id) };
  }

  test('an imported file is named after itself and exports byte for byte', async () => {
    const { id, name } = await admin.api.documents.import({ filename: 'Q3 plan.md' }, { body: WINDOWS_FILE });
    expect(name).toBe('Q3 plan');
    await server.restart();
    expect(await exported(id)).toBe(WINDOWS_FILE);
    expect(await exported(id, { canonical: true })).toBe(canonical(parse(EVERYTHING)));
    expect(await admin.api.documents.get({ id })).toMatchObject({ name, markdown: WINDOWS_FILE });
    const { headers } = await admin.api.documents.export({ id });
    expect(headers.get('content-disposition')).toMatch(/^attachment.*Q3.*plan\.md/);
  });

  test('a new document is one empty paragraph', async () => {
    const { id, name } = await admin.api.documents.create({});
    const { doc, client } = await open(admin, id);
    expect([name, await exported(id)]).toEqual(['Untitled', '']);
    edit(doc, (tr) => tr.insertText('First words', 1));
    await client.whenSaved();
    expect(await exported(id)).toBe('First words\n');
  });

  test('the edits of two people both reach the export, and nothing else changes', async () => {
    const { id, first, second } = await openTogether(WINDOWS_FILE);
    edit(first.doc, replace('nested', 'inner'));
    edit(second.doc, replace('four', 'five'));
    await Promise.all([first.client.whenSaved(), second.client.whenSaved()]);
    expect(await exported(id)).toBe(WINDOWS_FILE.replace('nested', 'inner').replace('four', 'five'));
  });

  test('an edit outside the schema is refused to its sender alone', async () => {
    const { id, first, second } = await openTogether('Plan\n');
    const script = new Y.XmlElement('script');
    script.insert(0, [new Y.XmlText('my words')]);
    contentOf(second.doc).push([script]);
    const { refusal } = await second.client.until((state) => state.refusal);
    expect(refusal).toMatchObject({ error: { code: 'edit_refused' }, text: 'my words' });

    edit(first.doc, replace('Plan', 'Final plan'));
    await first.client.whenSaved();
    expect(await exported(id)).toBe('Final plan\n');
  });

  test('a repair reaches everyone', async () => {
    const { first, second } = await openTogether('one\n\ntwo\n');
    edit(first.doc, remove(0));
    edit(second.doc, remove(1));
    for (const { doc } of [first, second]) {
      await expect.poll(() => readBlocks(doc).map(String), { timeout: 15_000 }).toEqual(['paragraph']);
    }
  });

  test('restarts under an open client do not double the text', async () => {
    const { id, first } = await openTogether('Once\n');
    for (const word of ['', ' and', ' only']) {
      await server.restart();
      if (word) edit(first.doc, (tr) => tr.insertText(word, tr.doc.content.size - 1));
      await first.client.until((state) => state.connection === 'online' && state.saved);
    }
    const latecomer = await open(member, id);
    for (const { doc } of [first, latecomer]) expect(canonical(readBlocks(doc))).toBe('Once and only\n');
  });

  test.each([
    ['a binary file', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x00]), 'unreadable_file', /not UTF-8/],
    ['Latin-1', Buffer.from('café', 'latin1'), 'unreadable_file', /another encoding/],
    ['UTF-16', Buffer.from('# Plan', 'utf16le'), 'unreadable_file', /UTF-16/],
    ['a file over 2 MB', 'a'.repeat(MAX_DOCUMENT_BYTES + 1), 'too_large', /2 M/],
    ['deep nesting', '>'.repeat(1000), 'too_large', /line 1 nests/],
  ])('%s is refused, and nothing is created', async (_, body, code, message) => {
    const refusal = { code, message: expect.stringMatching(message) };
    await expect(admin.api.documents.import({ name: 'Refused' }, { body })).rejects.toMatchObject(refusal);
    expect((await admin.api.resources.list({ name: 'Refused' })).items).toEqual([]);
  });

  test('2 MB of Markdown works, as JSON too, and a byte more does not', async () => {
    const section = `## Section\n\n${'A sentence with **some** "words" in it. '.repeat(20)}\n\n- one\n- two\n\n`;
    const markdown = section.repeat(MAX_DOCUMENT_BYTES / section.length).padEnd(MAX_DOCUMENT_BYTES, 'a');
    const { id } = await admin.api.documents.create({ markdown });
    expect((await exported(id)) === markdown).toBe(true);
    await expect(admin.api.documents.create({ markdown: `${markdown}a` })).rejects.toMatchObject({
      code: 'too_large',
    });
  });

  test('the command line imports a file, and exports it by name', async () => {
    const file = join(server.dataDir, 'from-terminal.md');
    writeFileSync(file, WINDOWS_FILE);
    const run = (...args) => aether(['documents', ...args], { as: admin });
    const { id } = JSON.parse((await run('import', file, '--json')).stdout);
    expect((await run('export', 'from-terminal')).stdout).toBe(readFileSync(file, 'utf8'));
    expect((await run('export', id, '--canonical')).stdout).toBe(canonical(parse(EVERYTHING)));
  });
});
