import type * as z from 'zod';
import { AetherError } from '../../../common/errors.ts';

const MAX_FAULTS_NAMED = 5;

/** Parses input at the edge. The error names each field that is at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, {
    error: (issue) =>
      issue.code === 'invalid_type' && issue.input === undefined ? 'is required' : undefined,
  });
  if (!parsed.success) {
    throw invalid(parsed.error.issues.map(({ path, message }) => ({ field: path.join('.'), message })));
  }
  // PostgreSQL cannot store it, so neither store is given it.
  const path = pathToNul(parsed.data);
  if (path) throw invalid([{ field: path.join('.'), message: 'must not contain a NUL character' }]);
  return parsed.data;
}

function invalid(allFaults: { field: string; message: string }[]): AetherError {
  const faults = allFaults
    .slice(0, MAX_FAULTS_NAMED)
    .map(({ field, message }) => ({ field, message: message.slice(0, 300) }));
  const named = faults.map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return new AetherError('invalid_input', `${named.join('; ')}.`, { details: { faults } });
}

function pathToNul(value: unknown): string[] | undefined {
  if (typeof value === 'string') return value.includes('\0') ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const path = pathToNul(inner);
    if (path) return [key, ...path];
  }
  return undefined;
}
