import { afterAll, beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../rooms/typists.ts';
import { addMember, addOutsider, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

const PIECES = ['ab', 'abc', 'É', 'é"', '%', '_x', '日本語', '😀', "'", 'NOT', '*', '\\'];

async function allPages(
  ask: (page: { limit: number; cursor?: string }) => Promise<{ items; nextCursor }>,
  limit,
) {
  const ids: string[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await ask({ limit, cursor });
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  return ids;
}

describeOnEachStore('lists and searches', (store) => {
  const random = seededRandom(7);
  const word = () => Array.from({ length: 1 + random(3) }, () => PIECES[random(PIECES.length)]).join('');
  const words = (count: number) => Array.from({ length: count }, word).join(' ');
  const notebooks: { id: string; name: string; text: string; isShared: boolean }[] = [];
  let server: InProcessServer;
  let owner: Person;
  let member: Person;

  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
    member = await addMember(owner);
    const outsider = await addOutsider(owner);
    const folder = await owner.api.folders.create({ name: 'Open' });
    await share(owner, folder.id, member, ['view']);
    for (let count = 0; count < 90; count++) {
      const [name, text, isShared] = [words(2), words(6), count % 20 === 0];
      const notebook = { name: words(2), cells: [{ source: text }] };
      const { id } = await owner.api.notebooks.create({
        ...notebook,
        ...(isShared && { folderId: folder.id }),
      });
      await owner.api.resources.rename({ id, name });
      if (count % 9 === 1) await outsider.api.notebooks.create({ ...notebook, name });
      if (count % 7 !== 3) notebooks.push({ id, name, text, isShared });
      else await owner.api.resources.trash({ id }).then(() => owner.api.resources.purge({ id }));
    }
    await server.advance(0);
  });
  afterAll(() => server.stop());

  test('find just what has every word, names first, whatever the characters and the size of a page', async () => {
    let hits = 0;
    for (let count = 0; count < 40; count++) {
      const [text, limit, person] = [words(1 + random(2)), 1 + random(9), [owner, member][count % 2]];
      const has = (held: string) =>
        text.split(' ').every((part) => held.toLowerCase().includes(part.toLowerCase()));
      const visible = notebooks.filter(({ isShared }) => isShared || person === owner);
      const named = visible.filter(({ name }) => has(name)).map(({ id }) => id);
      const all = visible.filter(({ name, text }) => has(`${name} ${text}`)).map(({ id }) => id);
      const types = ['notebook' as const];
      const listed = await allPages(
        (page) => person.api.resources.list({ search: text, types, ...page }),
        limit,
      );
      const found = await allPages((page) => person.api.resources.search({ text, types, ...page }), limit);
      expect(
        [listed, found, found.slice(0, named.length)].map((ids) => ids.toSorted()),
        text,
      ).toEqual([named, all, named].map((ids) => ids.toSorted()));
      hits += all.length;
    }
    expect(hits).toBeGreaterThan(100);
  });

  test('give, of the ids that are asked for, those that may be viewed', async () => {
    const asked = [true, false].map((shared) => notebooks.find(({ isShared }) => isShared === shared).id);
    const { items } = await member.api.resources.list({ ids: asked });
    expect(items.map(({ id }) => id)).toEqual([asked[0]]);
  });

  test.each(['all', 'recent'] as const)(
    'give someone who sees little the same `%s` in pages of one',
    async (view) => {
      const ask = (page) => member.api.resources.list({ view, types: ['notebook'], ...page });
      const whole = await allPages(ask, 500);
      expect(whole.toSorted()).toEqual(notebooks.filter(({ isShared }) => isShared).map(({ id }) => id));
      expect(await allPages(ask, 1)).toEqual(whole);
    },
  );
});
