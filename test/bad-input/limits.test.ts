// The numbers are those of the docs, and are written out so that a change to the code alone fails here.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startModel } from '../support/model.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';

let server: SpawnedServer;
let api: Person['api'];
let model: Awaited<ReturnType<typeof startModel>>;
/** A document. */
let id: string;
let workspaceId: string;
beforeAll(async () => {
  [server, model] = await Promise.all([spawnServer(), startModel()]);
  const owner = await firstAdmin(server);
  api = owner.api;
  model.always({ text: 'Done' });
  await model.addTo(owner, 'anthropic');
  id = (await api.documents.create({ markdown: 'Plan\n' })).id;
  workspaceId = (await api.workspaces.create({ name: 'Shop' })).id;
});
afterAll(() => Promise.all([server.stop(), model.stop()]));

/** Three bytes a character, which a limit on the request must leave room for. */
const text = (length: number) => '名'.repeat(length);
const list = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, at) => make(at));
const names = (length: number) => list(length, (at) => `n${at}`);
const document = (markdown: string) => api.documents.create({ markdown });
const notebook = (fields) => api.notebooks.create({ name: 'Sales', ...fields });
const dashboard = (fields) => api.dashboards.create({ name: 'Sales', ...fields });
const question = (fields) => api.questions.ask({ id, prompt: 'Which?', options: names(2), ...fields });
const message = async (fields) =>
  api.chats.send({ id: (await api.chats.create({})).id, text: 'Hi', ...fields });
const parameter = (name: string) => ({ name, type: 'text', value: '' });

/** For what is added one at a time. */
function growing(add: () => Promise<unknown>) {
  let count = 0;
  return async (wanted: number) => {
    for (; count < wanted; count++) await add();
  };
}

let folderId: string | undefined;
const deeper = async () => {
  folderId = (await api.folders.create({ name: 'Inner', folderId })).id;
};

test.each<[string, number, (size: number) => Promise<unknown>]>([
  ['items on a page', 500, (limit) => api.tables.list({ limit })],
  ['levels of folders', 64, growing(deeper)],
  ['lines of a document', 150_000, (n) => document(`~~~\n${'\n'.repeat(n - 2)}~~~\n`)],
  [
    'lines of a notebook file',
    150_000,
    (n) => api.notebooks.import({ filename: 'a.md' }, { body: '- a\n'.repeat(999).padEnd(2997 + n, '\n') }),
  ],
  ['marks in a paragraph', 50_000, (n) => document('a&'.repeat(n))],
  [
    'block operations',
    1000,
    async (n) =>
      api.blocks.edit({
        id: (await document('')).id,
        operations: list(n, () => ({ op: 'insert', markdown: 'a' })),
      }),
  ],
  ['characters of a comment', 10_000, (n) => api.comments.add({ id, quote: 'Plan', body: text(n) })],
  [
    'names in a message',
    50,
    (n) => api.chat.send({ id, body: list(n, (at) => `<#${String(at).padStart(24, 'a')}>`).join(' ') }),
  ],
  [
    'paragraphs of a passage',
    200,
    async (n) =>
      api.comments.add({
        id: (await document(names(n).join('\n\n'))).id,
        quote: names(n).join('\n'),
        body: 'Why?',
      }),
  ],
  ['options of a question', 20, (n) => question({ options: names(n) })],
  ['characters of an option', 200, (n) => question({ options: ['No', text(n)] })],
  ['characters of a question', 1000, (n) => question({ prompt: text(n) })],
  ['characters of its background', 10_000, (n) => question({ context: text(n) })],
  ['cells', 1000, (n) => notebook({ cells: list(n, () => ({})) })],
  ['characters of a cell', 1_000_000, (n) => notebook({ cells: [{ source: text(n) }] })],
  ['parameters', 100, (n) => notebook({ parameters: names(n).map(parameter) })],
  [
    'choices',
    1000,
    (n) => notebook({ parameters: [{ name: 'p', type: 'choice', value: null, choices: names(n) }] }),
  ],
  ['widgets', 100, (n) => dashboard({ widgets: list(n, () => ({ kind: 'text', text: 'a' })) })],
  ['variables of a dashboard', 50, (n) => dashboard({ variables: names(n).map(parameter) })],
  ['characters to an assistant', 100_000, (n) => message({ text: text(n) })],
  ['files to an assistant', 10, (n) => message({ files: names(n).map((name) => ({ name, text: 'a' })) })],
  ['characters in those files', 300_000, (n) => message({ files: [{ name: 'a.txt', text: text(n) }] })],
  [
    "characters of a workspace's variable",
    32_000,
    (n) => api.variables.set({ id: workspaceId, name: 'A', value: text(n) }),
  ],
  [
    'tasks',
    200,
    (n) =>
      api.missions.create({
        workspaceId,
        tasks: names(n).map((name) => ({ id: name, title: name, goal: name })),
      }),
  ],
])('%s: %i are taken, and one more is refused with that number', async (_, limit, attempt) => {
  await attempt(limit);
  await expect(attempt(limit + 1)).rejects.toThrow(
    new RegExp(`\\b(${limit}|${limit.toLocaleString('en')})\\b`),
  );
});
