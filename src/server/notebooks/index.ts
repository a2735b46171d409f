import { readContent } from '../../common/notebooks/content.ts';
import { inspectNotebook } from '../../common/notebooks/inspect.ts';
import { NOTEBOOK_SCHEMA_VERSION } from '../../common/notebooks/model.ts';
import type { Module } from '../platform/index.ts';
import { forgetPersonalCells } from './audiences.ts';
import { cellHandlers, notebookHandlers } from './cells.ts';
import { duplicateHandler } from './duplicating.ts';
import { fileHandlers } from './files.ts';
import { Ledger } from './ledger.ts';
import { parameterHandlers } from './parameters.ts';
import type { NotebookParts } from './parts.ts';
import { Runner } from './runner.ts';
import { runningHandlers } from './running.ts';
import { templateHandlers } from './templates.ts';
import { removesCell, versionHandlers } from './versions.ts';

export { findCell } from './cells.ts';
export { sharedResultIds } from './outputs.ts';
export { PinnedNotebooks } from './pinned.ts';
export { notebookMigrations } from './tables.ts';

export function createNotebooks(parts: NotebookParts): Module {
  const ledger = new Ledger(parts);
  const runner = new Runner(parts, ledger);
  parts.rooms.define({
    type: 'notebook',
    schemaVersion: NOTEBOOK_SCHEMA_VERSION,
    open: readContent,
    inspect: inspectNotebook,
    removesPart: removesCell,
    text: (doc) =>
      readContent(doc)
        .cells.map(({ name, source }) => `${name ?? ''}\n${source}`)
        .join('\n'),
  });
  parts.resources.on('notebook', {
    async trashing(tx, ids) {
      const busy = await tx
        .selectFrom('cell_runs')
        .select('notebook_id')
        .distinct()
        .where('notebook_id', 'in', ids)
        .execute();
      for (const { notebook_id } of busy) await ledger.cancel(tx, notebook_id);
    },
  });
  parts.resources.onMemberRemoved(forgetPersonalCells);
  return {
    handlers: [
      ...notebookHandlers(parts),
      ...cellHandlers(parts),
      ...parameterHandlers(parts),
      ...runningHandlers(parts, ledger, runner),
      ...fileHandlers(parts),
      ...versionHandlers(parts),
      ...templateHandlers(parts),
      duplicateHandler(parts),
    ],
    jobs: [runner.watchdog],
    start: () => runner.recover(),
    stop: () => runner.stop(),
  };
}
