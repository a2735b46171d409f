import { AetherError } from '../../common/errors.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { planRun } from '../../common/notebooks/dependencies.ts';
import { readCells } from '../../common/notebooks/model.ts';
import { readParameters } from '../../common/notebooks/parameters.ts';
import { isSameQuery } from '../../common/notebooks/staleness.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import { DONE } from '../../common/operations/fields.ts';
import { type CellOutput, notebookOperations } from '../../common/operations/notebooks.ts';
import { resolveParameters, withValues } from '../../common/parameters/values.ts';
import { topicOfResource } from '../access/index.ts';
import {
  type Call,
  type Caller,
  type Gate,
  type Handler,
  implement,
  may,
  waitUntil,
} from '../platform/index.ts';
import { personalCells } from './audiences.ts';
import { findCell } from './cells.ts';
import { FirstRows } from './first-rows.ts';
import type { Ledger } from './ledger.ts';
import { readOutputs } from './outputs.ts';
import type { NotebookParts } from './parts.ts';
import type { Runner } from './runner.ts';

const { notebooks } = notebookOperations;

type RunCall = Call<ParsedInputOf<typeof notebooks.run>>;

export function runningHandlers(parts: NotebookParts, ledger: Ledger, runner: Runner): Handler[] {
  return [
    implement(notebooks.run, {
      effect: 'write',
      needs: ({ id }) => may('run', 'notebook', id),
      run: async (call) => ({ items: await runCells(parts, ledger, runner, call) }),
    }),
    implement(notebooks.cancel, {
      effect: 'write',
      needs: ({ id }) => may('run', 'notebook', id),
      async run({ input: { id, cellIds }, caller, transact }) {
        const cells = await parts.rooms.read(id, readCells);
        const ids = cellIds?.map((cellId) => findCell(cells, cellId).id);
        await transact((tx) => ledger.cancel(tx, id, caller, ids));
        return DONE;
      },
    }),
    implement(notebooks.outputs, {
      effect: 'read',
      needs: ({ id }) => may('view', 'notebook', id),
      run: async ({ input, caller }) => ({ items: await readOutputs(parts, caller, input.id) }),
    }),
  ];
}

async function runCells(
  parts: NotebookParts,
  ledger: Ledger,
  runner: Runner,
  call: RunCall,
): Promise<CellOutput[]> {
  const { platform, gate } = parts;
  const { id, cellIds, wait, params = {} } = call.input;
  const cells = await cellsAsSeen(parts, call);
  const definitions = withValues(await parts.rooms.read(id, readParameters), params);
  const values = resolveParameters(definitions, platform.now());
  const ended = await ledger.ended(platform.store.db, id, call.caller);
  // Values that were given for this run must reach the cells that it only reads, too.
  const judged = Object.keys(params).length > 0 ? await readOutputs(parts, call.caller, id, values) : [];
  for (const { cellId, stale } of judged) if (stale) ended.delete(cellId);
  const wanted = cellIds?.map((cellId) => findCell(cells, cellId)) ?? cells;
  const steps = planRun(cells, wanted, (cell) => Boolean(ended.get(cell.id)?.result_id));
  if (steps.length === 0) return [];

  await authorizeConnectors(
    gate,
    call.caller,
    steps.map(({ cell }) => cell),
    cells,
  );
  const firstRows = wait === 'rows' ? new FirstRows() : undefined;
  const personal = await personalCells(parts.queries, steps, ended);
  await runner.start(call, { notebookId: id, steps, personal, definitions, values }, cells, firstRows);

  const planned = new Set(steps.map(({ cell }) => cell.id));
  const haveEnded = async (): Promise<boolean> =>
    !(await ledger.live(platform.store.db, id, call.caller)).some((row) => planned.has(row.cell_id));
  if (wait) await waitUntil(platform.bus, topicOfResource(id), firstRows?.signal ?? call.signal, haveEnded);
  // Access may have been taken away while the cells ran.
  await gate.standing(call.caller, 'notebook', id);
  const outputs = (await readOutputs(parts, call.caller, id, values)).filter((output) =>
    planned.has(output.cellId),
  );
  return outputs.map((output) => firstRows?.addTo(output) ?? output);
}

/** Someone who cannot edit must not be able to put the result of their own SQL in front of everyone. */
async function cellsAsSeen({ rooms, gate }: NotebookParts, { input, caller }: RunCall): Promise<Cell[]> {
  const stored = await rooms.read(input.id, readCells);
  const seen = new Map(input.seen?.map((cell) => [cell.id, cell]));
  const differs = stored.some((cell) => !isSameQuery(cell, seen.get(cell.id) ?? cell));
  if (differs && !(await gate.standing(caller, 'notebook', input.id)).actions.includes('edit')) {
    throw new AetherError('conflict', 'The cell has changed since you saw it, so it was not run.', {
      remedy: 'Look at it, then run it again.',
    });
  }
  return stored.map((cell) => ({ ...cell, ...seen.get(cell.id) }));
}

/** A refusal names the cell, since the connector may be one that the caller cannot even see. */
async function authorizeConnectors(gate: Gate, caller: Caller, planned: Cell[], all: Cell[]): Promise<void> {
  const firstUsers = new Map(planned.toReversed().map((cell) => [cell.connectorId, cell]));
  for (const cell of firstUsers.values()) {
    if (!cell.connectorId) continue;
    await gate
      .authorize(caller, [may('use', 'connector', cell.connectorId)], notebooks.run.name)
      .catch((error: unknown) => {
        if (!(error instanceof AetherError)) throw error;
        const label = cell.name ?? all.findIndex(({ id }) => id === cell.id) + 1;
        throw new AetherError(error.code, `Cell ${label} cannot run. ${error.message}`, {
          remedy: "Ask for `use` on the cell's connector, or choose another.",
        });
      });
  }
}
