import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { AetherError } from '../../common/errors.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { ExportFormat } from '../../common/results/views.ts';
import { type Caller, type Handler, implement, MEMBER, type Need } from '../platform/index.ts';
import { FILE_TIMEOUT_SECONDS, importUpload } from './importing.ts';
import type { Parts } from './parts.ts';
import { fileFor, fileOf, findResult, needToRead, removeResults, resultOf, withScratch } from './results.ts';

const CONTENT_TYPES: Record<ExportFormat, string> = {
  csv: 'text/csv; charset=utf-8',
  json: 'application/json',
  parquet: 'application/vnd.apache.parquet',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

/** A stream of a file that may then be removed: it lives on until the stream ends. */
export async function streamOf(path: string): Promise<{ body: Readable; headers: Record<string, string> }> {
  const file = await open(path);
  const { size } = await file.stat();
  return {
    body: file.createReadStream({ highWaterMark: 256 * 1024 }),
    headers: { 'content-length': String(size) },
  };
}

export function resultHandlers(parts: Parts): Handler[] {
  const { platform, pool } = parts;
  const { results } = operations;
  const needs = async ({ id }: { id: string }, caller: Caller): Promise<Need> =>
    needToRead(await findResult(platform, caller, id));

  return [
    implement(results.upload, {
      effect: 'write',
      needs: () => MEMBER,
      async run(call) {
        const { row, detected, notes } = await importUpload(parts, call, {
          bytes: call.upload,
          settings: call.input,
          keepsOriginal: false,
        });
        call.audit({ targetId: row.id });
        return { result: resultOf(row), detected, notes };
      },
    }),

    implement(results.get, {
      effect: 'read',
      needs,
      run: async ({ input, caller }) => resultOf(await findResult(platform, caller, input.id)),
    }),

    implement(results.rows, {
      effect: 'read',
      needs,
      run: async ({ input: { id, offset, limit, ...view }, caller, signal }) =>
        pool.run(
          caller,
          'rows',
          { file: await fileFor(platform, caller, id), view, offset, limit },
          { signal },
        ),
    }),

    implement(results.aggregate, {
      effect: 'read',
      needs,
      run: async ({ input: { id, ...aggregation }, caller, signal }) =>
        parts.aggregates.get(id, aggregation, async () =>
          pool.run(
            caller,
            'aggregate',
            { file: await fileFor(platform, caller, id), aggregation },
            { signal },
          ),
        ),
    }),

    implement(results.summarize, {
      effect: 'read',
      needs,
      async run({ input: { id, column, ...selection }, caller, signal }) {
        const row = await findResult(platform, caller, id);
        const task = { file: await fileOf(platform, row), column, selection };
        return { ...(await pool.run(caller, 'summary', task, { signal })), cut: row.cut };
      },
    }),

    implement(results.pivot, {
      effect: 'read',
      needs,
      async run({ input: { id, filters, search, limit, ...pivot }, caller, signal }) {
        const row = await findResult(platform, caller, id);
        const task = { file: await fileOf(platform, row), pivot, selection: { filters, search }, limit };
        return { ...(await pool.run(caller, 'pivot', task, { signal })), cut: row.cut };
      },
    }),

    implement(results.export, {
      effect: 'read',
      needs,
      async run({
        input: { id, format, raw = false, fileName = 'result', pivot, ...view },
        caller,
        signal,
        audit,
      }) {
        const row = await findResult(platform, caller, id);
        audit({ targetId: row.resource_id ?? id, resultId: id, format });
        const task = { file: await fileOf(platform, row), view, pivot, format, raw, isCut: row.cut !== null };
        const { body, headers } = await withScratch(platform, async (toPath) => {
          await pool.run(
            caller,
            'export',
            { ...task, toPath },
            { signal, timeoutSeconds: FILE_TIMEOUT_SECONDS },
          );
          return streamOf(toPath);
        });
        return {
          body,
          contentType: CONTENT_TYPES[format],
          filename: `${fileName}${row.cut ? ' (cut short)' : ''}.${format}`,
          headers: { ...headers, ...(row.cut && { 'aether-cut': row.cut }) },
        };
      },
    }),

    implement(results.delete, {
      effect: 'destroy',
      needs,
      async run({ input, caller }) {
        if ((await findResult(platform, caller, input.id)).resource_id) {
          throw new AetherError(
            'conflict',
            'This result belongs to a notebook, table or document, and goes when that does.',
          );
        }
        await removeResults(platform, [input.id]);
        return DONE;
      },
    }),
  ];
}
