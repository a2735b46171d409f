import { createServer, request } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { responseTo } from '../../src/common/http-response.ts';
import { listen } from '../support/listening.ts';

async function ask(handler) {
  const server = await listen(createServer(handler));
  onTestFinished(server.stop);
  const stop = new AbortController();
  return { stop, answer: responseTo(request(`http://127.0.0.1:${server.port}`).end(), stop.signal) };
}

test('an abort ends the wait for an answer, and for the rest of one', async () => {
  const silent = await ask(() => {});
  silent.stop.abort();
  await expect(silent.answer).rejects.toMatchObject({ name: 'AbortError' });

  const slow = await ask((_, response) => response.write('start'));
  const text = (await slow.answer).text();
  slow.stop.abort();
  await expect(text).rejects.toMatchObject({ name: 'AbortError' });
});

test('an abort just as the whole answer has come throws nothing at the process', async () => {
  const { stop, answer } = await ask((_, response) => response.end('whole'));
  const { value } = await (await answer).body.getReader().read();
  stop.abort();
  await setImmediate();
  expect(Buffer.from(value).toString()).toBe('whole');
});
