import { operations } from '../../common/operations/index.ts';
import type { Module } from '../platform/index.ts';
import { Aggregates } from './aggregates.ts';
import { administer, catalogHandlers, connectorHandlers, forgetLogin } from './connectors.ts';
import { executeAudited } from './execution.ts';
import {
  createTable,
  getTable,
  needToCreateTable,
  tableHandlers,
  tablesIn,
  tablesNamed,
} from './file-tables.ts';
import { historyHandlers, remembering } from './history.ts';
import { arePersonal, dialectOf, identityOn } from './identity.ts';
import type { Queries } from './interface.ts';
import type { Parts } from './parts.ts';
import { Pool } from './pool.ts';
import { queryHandlers } from './query-handlers.ts';
import { readResult } from './reading.ts';
import { copyResult, copyTogether, handOverResult, originForOthers } from './result-copies.ts';
import { resultHandlers } from './result-handlers.ts';
import { resultLimitHandlers } from './result-limits.ts';
import {
  collectionJobs,
  describeResults,
  expirePersonalResults,
  fileFor,
  findResult,
  keepResult,
  releaseResults,
} from './results.ts';
import { executeScript } from './scripts.ts';
import { copyTables } from './table-copies.ts';
import { signalLinked } from './table-links.ts';
import { TemporaryTables } from './temporary-tables.ts';

export { Aggregates } from './aggregates.ts';
export type { Executed, Execution, FirstPage, Queries, Reading, Warehouses } from './interface.ts';
export { withoutSource } from './results.ts';
export { queryMigrations } from './tables.ts';

export function createQueries(
  given: Omit<Parts, 'pool' | 'aggregates' | 'temporaryTables'>,
): Queries & { module: Module } {
  const { platform, gate, resources, warehouses } = given;
  const { store } = platform;
  const parts = {
    platform,
    gate,
    resources,
    warehouses,
    pool: new Pool(platform),
    aggregates: new Aggregates(),
    temporaryTables: new TemporaryTables(gate),
  };
  const collection = collectionJobs(platform);
  for (const type of ['notebook', 'dashboard', 'table', 'document'] as const) {
    resources.on(type, { purging: (tx) => platform.jobs.enqueue(tx, collection.onPurge, null) });
  }
  resources.onMemberRemoved(async (tx, leaver) => {
    await expirePersonalResults(tx, leaver, platform.now());
    await platform.jobs.enqueue(tx, collection.onPurge, null);
  });
  resources.on('table', { trashing: (tx, ids) => signalLinked(parts, tx, ids) });

  return {
    execute: (caller, execution) =>
      remembering(platform, caller, execution, (noted) => executeAudited(parts, caller, noted)),
    executeScript: (caller, execution) => executeAudited(parts, caller, execution, executeScript),
    identityOn: (caller, connectorId) => identityOn(parts, caller, connectorId),
    arePersonal: (connectorIds) => arePersonal(parts, connectorIds),
    administer: (administration) => administer(parts, administration),
    forgetLogin,
    dropTemporaryTables: (userId, resourceId) => parts.temporaryTables.drop(userId, resourceId),
    dialectOf: (connectorId) => dialectOf(store.db, connectorId),
    async rowsOf(caller, { resultId, limit, signal }) {
      const task = { file: await fileFor(platform, caller, resultId), view: {}, offset: 0, limit };
      return (await parts.pool.run(caller, 'rows', task, { signal })).rows;
    },
    keep: keepResult,
    release: (tx, ids) => releaseResults(tx, ids, platform.now()),
    knownAggregates: (id) => parts.aggregates.of(id),
    describe: (ids) => describeResults(store.db, ids),
    read: (caller, reading) => readResult(parts, caller, reading),
    async copyForOthers(caller, resultId) {
      const row = await findResult(platform, caller, resultId);
      const id = await copyResult(platform, row, { origin: originForOthers(row) });
      return { id, handOver: (tx, resourceId) => handOverResult(tx, id, resourceId) };
    },
    copyTogether: (caller, ids) => copyTogether(platform, caller, ids),
    async compare(caller, { before, after, signal }) {
      const files = {
        before: await fileFor(platform, caller, before),
        after: await fileFor(platform, caller, after),
      };
      return parts.pool.run(caller, 'compare', files, { signal });
    },
    getTable: (caller, id) => getTable(store.db, caller, id),
    tablesNamed: (caller, sqlNames) => tablesNamed(store.db, caller, sqlNames),
    tablesIn: (caller, parentId) => tablesIn(store.db, caller, parentId),
    copyTables: (caller, fromId) => copyTables(parts, caller, fromId),
    async createTable(caller, file) {
      await gate.authorize(caller, [needToCreateTable(file.parentId)], operations.tables.upload.name);
      const acting = { caller, signal: new AbortController().signal, transact: store.transact };
      return createTable(parts, acting, { ...file, settings: {} });
    },
    module: {
      handlers: [
        queryHandlers,
        resultHandlers,
        resultLimitHandlers,
        historyHandlers,
        tableHandlers,
        connectorHandlers,
        catalogHandlers,
      ].flatMap((create) => create(parts)),
      jobs: [collection.recurring, collection.onPurge],
      stop: () => parts.pool.stop(),
    },
  };
}
