import { tableNamesInScript } from '../../common/javascript/members.ts';
import type { Caller, Transactor } from '../platform/index.ts';
import { namedInputs } from './execution.ts';
import type { Executed, Execution } from './interface.ts';
import type { Parts } from './parts.ts';
import { resultLimitOf } from './result-limits.ts';
import { fileOf, isPersonal, recordResult, resultOf, withScratch } from './results.ts';

/** Runs JavaScript, given as `sql`, on the tables that it names. What it returns is stored like a query's rows. */
export async function executeScript(
  parts: Parts,
  caller: Caller,
  execution: Execution,
  transactor: Transactor,
): Promise<Executed> {
  const { platform, pool } = parts;
  const { sql: source, params = {}, resourceId, readers, limit, signal } = execution;
  const named = await namedInputs(parts, caller, execution, tableNamesInScript(source));
  const inputs = await Promise.all(
    named.map(async ({ name, row }) => ({ name, file: await fileOf(platform, row) })),
  );
  const personal = named.some(({ row }) => isPersonal(row));
  if (personal) await execution.onPersonal?.();
  return withScratch(platform, async (path) => {
    const { maxBytes } = await resultLimitOf(platform, caller.orgId);
    const to = { path, limit, maxBytes, wantsEarlyPage: false };
    const startedAt = performance.now();
    const { stored, log } = await pool.run(caller, 'javascript', { source, params, inputs, to }, { signal });
    const origin = {
      sql: '',
      params,
      connectorId: null,
      identity: null,
      inputs: named.map(({ name, row }) => ({ name, resultId: row.id })),
      command: stored.command,
      durationMs: Math.round(performance.now() - startedAt),
      log,
    };
    const cut = stored.cut ?? (named.some(({ row }) => row.cut) ? 'input' : null);
    const recorded = {
      stored: { ...stored, cut },
      origin,
      resourceId,
      readers,
      isPersonal: personal,
      rowsPath: path,
    };
    const result = resultOf(await recordResult(platform, transactor, caller, recorded));
    return { result, columns: result.columns, rows: stored.rows };
  });
}
