import { expect, test } from 'vitest';
import { timeZoneOptions } from '../../src/web/parameters/time-zones.ts';

test('time zones keep their order whichever is chosen, and go by their present names', () => {
  const options = timeZoneOptions('Africa/Accra');
  expect(options).toEqual(timeZoneOptions('UTC'));
  expect(options.map(([, label]) => label)).toEqual(expect.arrayContaining(['Asia/Kolkata', 'Europe/Kyiv']));
  expect(timeZoneOptions('US/Eastern')).toContainEqual(['US/Eastern', 'US/Eastern']);
});
