import type * as z from 'zod';
import { AetherError } from '../../../common/errors.ts';
import { IN_PLAIN_WORDS } from '../../../common/operations/faults.ts';

interface Fault {
  field: string;
  message: string;
}

const MAX_FAULTS_NAMED = 5;

/** Parses input at the edge. The error names each field that is at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, IN_PLAIN_WORDS);
  if (!parsed.success) {
    throw invalid(parsed.error.issues.map(({ path, message }) => ({ field: path.join('.'), message })));
  }
  const fault = unstorableText(parsed.data, []);
  if (fault) throw invalid([fault]);
  return parsed.data;
}

function invalid(allFaults: Fault[]): AetherError {
  const faults = allFaults
    .slice(0, MAX_FAULTS_NAMED)
    .map(({ field, message }) => ({ field, message: message.slice(0, 300) }));
  const named = faults.map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return new AetherError('invalid_input', `${named.join('; ')}.`, { details: { faults } });
}

/** PostgreSQL cannot store a NUL, and each store garbles a lone surrogate in its own way. */
function unstorableText(value: unknown, path: string[]): Fault | undefined {
  if (typeof value === 'string') {
    if (!/[\0\p{Cs}]/u.test(value)) return undefined;
    const what = value.includes('\0') ? 'a NUL character' : 'half of a surrogate pair';
    return { field: path.join('.'), message: `must not contain ${what}` };
  }
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const fault = unstorableText(inner, [...path, key]);
    if (fault) return fault;
  }
  return undefined;
}
