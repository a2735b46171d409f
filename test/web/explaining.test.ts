import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseInput } from '../../src/server/platform/operations/input.ts';
import { explain } from '../../src/web/ui/explaining.tsx';

test('a refused field is named in words, not by its path', async () => {
  const schema = z.object({ allowedHosts: z.array(z.string().min(1, 'must be a host')) });
  const refusal = await Promise.resolve({ allowedHosts: ['example.com', ''] })
    .then((input) => parseInput(schema, input))
    .catch((error) => error);
  expect(explain(refusal).message).toBe('Allowed hosts, item 2: must be a host.');
});
