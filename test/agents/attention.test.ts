import { expect, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { causeOf } from '../../src/supervisor/agents/attention.ts';
import { createRig, soon } from '../sandboxes/rig.ts';
import { until } from '../sandboxes/view.ts';
import { describeWith } from '../support/suites.ts';

test.each([
  ['Not logged in · Please run /login', 'login'],
  ['Your refresh token has expired.', 'login'],
  ['No API key found for this provider', 'login'],
  ['You’ve hit your weekly limit', 'limit'],
  ['Request rejected (429)', 'limit'],
  ['Your credit balance is too low', 'limit'],
  ['The prompt is 240100 tokens, above the context limit', 'error'],
])('the error %j is of the kind %s', (error, cause) => {
  expect(causeOf(error)).toBe(cause);
});

describeWith(['bubblewrap'], 'an agent with no hooks', () => {
  test('is taken to wait after a long silence, and to work when it prints again', async () => {
    const rig = await createRig();
    const { supervisor } = await rig.launch('read line; echo working; sleep 60', {
      agent: { silenceMs: 100 },
    });
    const events = async () =>
      (await supervisor.read('events', { after: null, wait: true }, 2 ** 20, soon())).bytes.toString();
    expect(await events()).toContain('"cause":"silence"');
    await supervisor.ask('message', { id: newId(), text: 'Go\non' }, soon());
    await until(async () => /"silence".*"working"/s.test(await events()));
  });
});
