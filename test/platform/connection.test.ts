import { expect, test } from 'vitest';
import { LiveConnection } from '../../src/server/platform/socket/connection.ts';

const holding = (...actions: string[]) => ({ caller: {}, standing: { actions } });

test('of overlapping rechecks each answer counts, unless a later one has', async () => {
  const answer: ((admission: unknown) => void)[] = [];
  const connection = new LiveConnection({
    socket: { readyState: 1, OPEN: 1 },
    admission: holding('view', 'edit'),
    readmit: () => new Promise((resolve) => answer.push(resolve)),
  });
  const [first, second, third] = [connection.recheck(), connection.recheck(), connection.recheck()];

  answer[1](holding('view'));
  await second;
  expect(connection.may('edit')).toBe(false);
  answer[0](holding('view', 'edit'));
  await first;
  expect(connection.may('edit')).toBe(false);
  answer[2](holding('view', 'edit'));
  await third;
  expect(connection.may('edit')).toBe(true);
});
