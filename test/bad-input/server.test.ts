import { once } from 'node:events';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { tasksInFile } from '../../src/common/missions/graph-file.ts';
import { encodeClientFrame } from '../../src/common/rooms/frames.ts';
import { bytesFrame, jsonFrame } from '../../src/common/supervisor/frames.ts';
import { createWorkspace, HOLD, launchScript, printed } from '../runs/launching.ts';
import { firstAdmin, type Person, socketOf } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { damagedBytes, damagedJson, damagedText, expectTakenOrRefused, seeded } from './damage.ts';

let server: SpawnedServer;
let owner: Person;
let workspaceId: string;
const ids: Record<string, string> = {};
beforeAll(async () => {
  server = await spawnServer();
  owner = await firstAdmin(server);
  workspaceId = (await createWorkspace(owner)).id;
  const run = await launchScript(owner, workspaceId, `echo ready; ${HOLD}`);
  await printed(owner, run, 'ready');
  // It is never asked anything.
  await owner.api.models.create({ name: 'Idle', provider: 'openai', model: 'idle', baseUrl: server.url });
  Object.assign(ids, { run: run.id, chat: (await owner.api.chats.create({})).id });
});
afterAll(() => server.stop());

const parameter = { name: 'p', type: 'choice', value: 'a', choices: ['a'] };
const settings = { name: 'sales', rowLimit: 5, chart: { type: 'bar', x: 'a', y: [{ fn: 'count' }] } };
const jupyter = {
  nbformat: 4,
  metadata: { title: 'Sales', kernelspec: { language: 'python' }, aether: { parameters: [parameter] } },
  cells: [
    { cell_type: 'code', source: ['%%sql --save top\n', 'select 1'], metadata: { aether: settings } },
    { cell_type: 'markdown', source: '![](attachment:a)', attachments: { a: { 'image/gif': 'R0lGODlh' } } },
    { cell_type: 'raw', source: 'text' },
  ],
};
const markdown = `<!-- notebook {"name":"Sales"} -->\n<!-- parameter ${JSON.stringify(parameter)} -->\n
<!-- cell ${JSON.stringify(settings)} -->\n\`\`\`sql\nselect 1\n\`\`\`\n\n> Loose\n\n~~~sql\nselect 2\n~~~
<!-- cell {"kind":"markdown"} -->\n# Text\n`;

test.each<[string, fc.Arbitrary<string | Uint8Array>]>([
  ['a.ipynb', damagedJson(jupyter)],
  ['a.md', damagedText(markdown)],
  ['a.sql', damagedBytes(Buffer.from("select 'é';\r\nselect 2;\r\n"))],
])('a damaged %s makes a notebook that exports and imports again, or is refused', (filename, files) => {
  const { notebooks } = owner.api;
  async function take(body) {
    const { id } = await notebooks.import({ filename }, { body });
    const exported = await (await notebooks.export({ id })).text();
    await expect(notebooks.import({ filename: 'a.ipynb' }, { body: exported })).resolves.toBeDefined();
  }
  return expectTakenOrRefused(files, take, { runs: 30, refusals: ['unreadable_file'] });
});

test('a damaged graph file makes a mission, or is refused', () => {
  const tasks = [
    { id: 'a', title: 'One', goal: 'Do it', paths: ['src/*'], acceptance: ['Done'] },
    { id: 'b', title: 'Two', goal: 'Do more', dependsOn: ['a'] },
  ];
  const take = async (text: string) =>
    owner.api.missions.create({
      workspaceId,
      tasks: tasksInFile('a.json', await new Blob([text]).arrayBuffer()),
    });
  const refusals = ['unreadable_file', 'invalid_input'];
  return expectTakenOrRefused(damagedJson({ tasks }), take, { runs: 40, refusals });
});

const conduit = [
  jsonFrame({ type: 'taken', lane: 0, amount: 10 }),
  jsonFrame({ type: 'end', lane: 0 }),
  bytesFrame(Buffer.from('\0text')),
];
const terminal = damagedJson({ type: 'resize', cols: 80, rows: 24 });
const unasked = damagedText('1', '{}');

/** Waits for the server to close the socket, or else to have read all that was sent. */
async function expectNoFailure(socket, frames: unknown[]) {
  const closed = once(socket, 'close');
  for (const frame of frames) socket.send(frame);
  socket.ping();
  await Promise.race([closed, once(socket, 'pong')]);
  socket.close();
  const [code, reason] = await closed;
  expect([1006, 4500], String(reason)).not.toContain(code);
}

test.each<[string, fc.Arbitrary<unknown>]>([
  ['/runs/{run}/terminal', terminal],
  ['/runs/{run}/port?number=9', damagedBytes(...conduit)],
  ['/runs/{run}/changes', unasked],
  ['/environment/terminal?shell=1', terminal],
  ['/environment/port?number=9', damagedBytes(...conduit)],
  ['/environment/exec', damagedBytes(...conduit)],
  ['/resources/{run}', unasked],
  ['/chats/{chat}', unasked],
  ['/board', unasked],
])('damaged frames on %s are ignored or refused', (path, frame) => {
  const property = fc.asyncProperty(fc.array(frame, { minLength: 1, maxLength: 3 }), async (frames) => {
    const socket = socketOf(
      owner,
      path.replace(/\{(\w+)\}/, (_, name) => ids[name]),
    );
    await once(socket, 'open');
    await expectNoFailure(socket, frames);
  });
  return fc.assert(property, seeded(12));
});

test('damaged frames in a room are ignored or refused, and leave a document that exports', async () => {
  const doc = new Y.Doc();
  doc.clientID = 1;
  const heading = new Y.XmlElement<{ level: number }>('heading');
  heading.setAttribute('level', 2);
  const text = new Y.XmlText();
  text.insert(0, 'Some words', { bold: {} });
  heading.insert(0, [text]);
  doc.getXmlFragment('content').insert(0, [heading]);
  text.delete(1, 2);
  const stateVector = Y.encodeStateVector(new Y.Doc());
  const hello = encodeClientFrame({
    type: 'hello',
    schemaVersion: SCHEMA_VERSION,
    epoch: '',
    clientId: 1,
    stateVector,
  });
  const update = encodeClientFrame({ type: 'update', id: 1, update: Y.encodeStateAsUpdate(doc) });
  const presence = encodeClientFrame({ type: 'presence', state: '{"cursor":{"anchor":1}}' });

  const frames = fc.oneof(
    damagedBytes(hello).map((first) => [first]),
    damagedBytes(update, update, update, presence).map((second) => [hello, second]),
  );
  const property = fc.asyncProperty(frames, async ([first, second]) => {
    const { id } = await owner.api.documents.create({ markdown: 'Plan\n' });
    const socket = socketOf(owner, `/rooms/${id}`);
    await once(socket, 'open');
    if (second) socket.send(first);
    if (second) await once(socket, 'message');
    await expectNoFailure(socket, [second ?? first]);
    expect((await owner.api.documents.get({ id })).markdown).toContain('Plan');
  });
  await fc.assert(property, seeded(50));
});
