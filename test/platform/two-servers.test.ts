import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addMember, clientOf, firstAdmin, type Person, share, socketOf, via } from '../support/people.ts';
import { startPair, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['postgres', 'redis'], 'two servers on one PostgreSQL and Redis', () => {
  let pair: Awaited<ReturnType<typeof startPair>>;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    pair = await startPair(startTestServer);
    admin = await firstAdmin(pair.first);
    member = via(pair.second, await addMember(admin));
  });
  afterAll(() => pair.stop());

  async function watchedFolder() {
    const folder = await admin.api.folders.create({ name: 'Watched' });
    await share(admin, folder.id, member, ['view']);
    const socket = socketOf(member, `/resources/${folder.id}`);
    await once(socket, 'message');
    return { folder, socket };
  }

  test('a message on the bus reaches both, once each', async () => {
    const heard: string[] = [];
    pair.first.platform.bus.subscribe('greeting', (message) => heard.push(`first heard ${message}`));
    let isListening = false;
    pair.second.platform.bus.subscribe('greeting', (message) => heard.push(`second heard ${message}`));
    pair.second.platform.bus.subscribe('ready', () => {
      isListening = true;
    });
    await expect.poll(() => [pair.first.platform.bus.publish('ready'), isListening][1]).toBe(true);
    pair.first.platform.bus.publish('greeting', 'hello');
    await expect.poll(() => heard).toEqual(['first heard hello', 'second heard hello']);
  });

  test('failed sign-ins are counted together', async () => {
    const guess = (url: string) =>
      clientOf(url)
        .auth.signIn({ email: 'nobody@example.com', password: 'wrong' })
        .catch((error) => error.code);
    const codes = await Promise.all(
      Array.from({ length: 12 }, (_, n) => guess(n % 2 ? pair.first.url : pair.second.url)),
    );
    expect(codes.filter((code) => code === 'rate_limited')).toHaveLength(2);
  });

  test('a watcher hears of a change, and loses its socket with its access, even with Redis gone', async () => {
    const { folder, socket } = await watchedFolder();
    await pair.redis.stop();
    await Promise.all([
      once(socket, 'message'),
      admin.api.resources.rename({ id: folder.id, name: 'Renamed' }),
    ]);
    const [[code]] = await Promise.all([once(socket, 'close'), share(admin, folder.id, member, null)]);
    expect(code).toBe(4404);
  });
});
