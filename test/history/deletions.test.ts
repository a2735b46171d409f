import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addCell,
  deleteCell,
  NOTEBOOK_SCHEMA_VERSION,
  readCells,
  updateCell,
} from '../../src/common/notebooks/model.ts';
import { notebookOf } from '../notebooks/rig.ts';
import { firstAdmin } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { startTestServer } from '../support/servers.ts';

const steps = fc.array(fc.tuple(fc.constantFrom('add', 'type', 'delete', 'replace'), fc.nat()), {
  minLength: 10,
  maxLength: 20,
});

test('whatever the order of edits, history holds the last text of every deleted cell', async () => {
  const server = await startTestServer();
  const owner = await firstAdmin(server);
  let deletions = 0;

  async function check(given) {
    const { id } = await notebookOf(owner, 'a', 'b', 'c');
    const { client, doc } = await joinRoom(owner, id, NOTEBOOK_SCHEMA_VERSION);
    const deleted = [];
    for (const [count, [step, pick]] of given.entries()) {
      const cells = readCells(doc);
      const cell = cells[pick % cells.length];
      doc.transact(() => {
        if (step === 'add' || step === 'replace') addCell(doc, { source: `new ${count}` });
        if (cell && step === 'type') updateCell(doc, cell.id, { source: `${cell.source} ${count}` });
        if (!cell || step === 'add' || step === 'type') return;
        deleteCell(doc, cell.id);
        deleted.push(cell.source);
      });
      await client.whenSaved();
    }
    client.close();

    const recoverable = [];
    for (const version of (await owner.api.versions.list({ id })).items) {
      const { cells } = await owner.api.versions.diff({ id, version: version.id });
      recoverable.push(
        ...cells.filter(({ change }) => change === 'removed').map(({ lines }) => lines[0].text),
      );
    }
    expect(recoverable.sort()).toEqual(deleted.sort());
    deletions += deleted.length;
  }

  await fc.assert(fc.asyncProperty(steps, check), { seed: 3, numRuns: 8 }).finally(() => server.stop());
  expect(deletions).toBeGreaterThan(20);
});
