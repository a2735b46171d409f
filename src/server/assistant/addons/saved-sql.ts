// A query that an author wrote, run read-only as the member who asks.
import * as z from 'zod';
import { AetherError } from '../../../common/errors.ts';
import type { AddonSettings } from '../../../common/operations/addons.ts';
import { operations } from '../../../common/operations/index.ts';
import { placeholdersIn } from '../../../common/sql/binding.ts';
import type { Dialect } from '../../../common/sql/lexer.ts';
import { defineTool, inputsOf, resultText, SQL_TIMEOUT_MS, type Tool } from '../../tools/index.ts';
import { inputOf } from './fields.ts';

type SavedSql = AddonSettings['sql'];

/** JSON rounds a longer number before Aether sees it, which would quietly match another row. */
const exactNumber = z
  .union([
    z.number().refine((value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER, 'must be given as a string'),
    z.string(),
  ])
  .describe('A number; as a string if it has over 15 digits');

export function sqlTool({ name, description, sql, connectorId, parameters, timeoutMs }: SavedSql): Tool {
  return defineTool({
    name: `sql_${name}`,
    title: `Run ${name}`,
    description,
    effect: 'read',
    readsData: true,
    timeoutMs: timeoutMs ?? SQL_TIMEOUT_MS,
    input: inputOf(parameters, { number: exactNumber }),
    async run(given, { call }) {
      const params = parameters.map(({ name, type }) => [
        name,
        { type, value: given[name]?.toString() ?? null },
      ]);
      const { result, rows } = await call(operations.queries.execute, {
        sql,
        connectorId,
        params: Object.fromEntries(params),
        readOnly: true,
        ...(connectorId ? {} : await inputsOf(call, sql, undefined)),
      });
      return resultText(result, rows);
    },
  });
}

export function refuseMismatch({ sql, parameters }: SavedSql, dialect: Dialect): void {
  const used = placeholdersIn(sql, dialect);
  const missing = used.find((name) => !parameters.some((parameter) => parameter.name === name));
  if (missing !== undefined) {
    throw new AetherError(
      'invalid_input',
      `The SQL uses {{${missing}}}, which is not among its parameters.`,
      {
        remedy: 'Add that parameter, with its type.',
      },
    );
  }
  const unused = parameters.find(({ name }) => !used.includes(name));
  if (!unused) return;
  throw new AetherError('invalid_input', `The SQL does not use the parameter ${unused.name}.`, {
    remedy: `Write {{${unused.name}}} where its value goes, outside quotes, or remove it.`,
  });
}
