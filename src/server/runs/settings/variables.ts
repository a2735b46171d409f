// A workspace's variables. They leave the server only inside a request to a supervisor.
import { AetherError, notFound } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import type { Variable } from '../../../common/operations/run-settings.ts';
import { type Db, type Handler, implement, may, type Tables } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { lockRun } from '../records.ts';

/** Linux starts no program whose arguments and variables pass 2 MiB together. */
const MAX_TOTAL_BYTES = 512 * 1024;

export type SealedVariable = Tables['run_variables'];

interface OpenVariable {
  name: string;
  value: string;
  secret: boolean;
}

export function sealOf(workspaceId: string, name: string): string {
  return `variable:${workspaceId}:${name}`;
}

export function sealedVariables(db: Db, workspaceId: string): Promise<SealedVariable[]> {
  const query = db.selectFrom('run_variables').selectAll().where('workspace_id', '=', workspaceId);
  return query.orderBy('name').execute();
}

function opened({ platform }: Parts, variables: SealedVariable[]): OpenVariable[] {
  return variables.map(({ workspace_id, name, sealed_value, is_secret }) => ({
    name,
    value: platform.secrets.open(sealed_value, sealOf(workspace_id, name)),
    secret: is_secret === 1,
  }));
}

async function readVariables(parts: Parts, db: Db, workspaceId: string): Promise<OpenVariable[]> {
  return opened(parts, await sealedVariables(db, workspaceId));
}

/** What variables add to the environment of a run, and the values among it that must not be shown. */
export function environmentOf(
  parts: Parts,
  sealed: SealedVariable[],
): { env: Record<string, string>; secrets: string[] } {
  const variables = opened(parts, sealed);
  return {
    env: Object.fromEntries(variables.map(({ name, value }) => [name, value])),
    secrets: variables.filter(({ secret }) => secret).map(({ value }) => value),
  };
}

function shown({ name, value, secret }: OpenVariable): Variable {
  return { name, secret, value: secret ? null : value };
}

function refuseTooMany(variables: OpenVariable[]): void {
  const bytes = variables.reduce((sum, { name, value }) => sum + Buffer.byteLength(`${name}=${value}`), 0);
  if (bytes <= MAX_TOTAL_BYTES) return;
  throw new AetherError('too_large', "A workspace's variables may hold 512 KiB in all.", {
    remedy: 'Remove one, or have the set-up script fetch what is large.',
  });
}

export function variableHandlers(parts: Parts): Handler[] {
  const { store, secrets } = parts.platform;
  return [
    implement(operations.variables.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: async ({ input }) => ({ items: (await readVariables(parts, store.db, input.id)).map(shown) }),
    }),

    implement(operations.variables.set, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      run: ({ input: { id, name, value, secret }, transact, audit }) =>
        transact(async (tx) => {
          await lockRun(parts, tx, id);
          const all = await readVariables(parts, tx, id);
          // Giving a secret a new value must not uncover it by oversight.
          const variable = {
            name,
            value,
            secret: secret ?? all.find((old) => old.name === name)?.secret ?? false,
          };
          refuseTooMany([...all.filter((old) => old.name !== name), variable]);
          const stored = {
            sealed_value: secrets.seal(value, sealOf(id, name)),
            is_secret: Number(variable.secret),
          };
          await tx
            .insertInto('run_variables')
            .values({ workspace_id: id, name, ...stored })
            .onConflict((conflict) => conflict.columns(['workspace_id', 'name']).doUpdateSet(stored))
            .execute();
          await parts.resources.touch(tx, id);
          audit({ name, secret: variable.secret });
          return shown(variable);
        }),
    }),

    implement(operations.variables.remove, {
      effect: 'destroy',
      needs: ({ id }) => may('manage', 'workspace', id),
      run: ({ input: { id, name }, transact, audit }) =>
        transact(async (tx) => {
          await tx
            .deleteFrom('run_variables')
            .where((where) => where.and({ workspace_id: id, name }))
            .returning('name')
            .executeTakeFirstOrThrow(() => notFound('variable'));
          await parts.resources.touch(tx, id);
          audit({ name });
          return DONE;
        }),
    }),
  ];
}
