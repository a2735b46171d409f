// Random trees and entries, with the server's answers held against the rule as the manual words it.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Action } from '../../src/common/access/actions.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

const FOLDERS = 6;
const ACTIONS: Action[] = ['view', 'comment', 'edit', 'run', 'share', 'delete'];
/** Members 0 to 2, then two groups, then Everyone. */
const SUBJECTS = [[0], [1], [2], [0, 1], [1, 2], [0, 1, 2]];
const KINDS = [[0, 1, 2], [3, 4], [5]];

const entry = fc.record({
  folder: fc.nat(FOLDERS - 1),
  subject: fc.nat(SUBJECTS.length - 1),
  actions: fc.oneof(
    fc.constant([]),
    fc.subarray(ACTIONS.slice(1)).map((more) => ['view', ...more]),
  ),
});
const scenario = fc.record({
  parents: fc.tuple(...Array.from({ length: FOLDERS }, (_, n) => fc.integer({ min: -1, max: n - 1 }))),
  entries: fc.uniqueArray(entry, {
    minLength: 4,
    maxLength: 14,
    selector: ({ folder, subject }) => `${folder}/${subject}`,
  }),
});

function expectedActions({ parents, entries }, member: number, folder: number) {
  for (let level = folder; level >= 0; level = parents[level]) {
    for (const kind of KINDS) {
      const found = entries.filter(
        (e) => e.folder === level && kind.includes(e.subject) && SUBJECTS[e.subject].includes(member),
      );
      const held = found.flatMap((e) => (e.actions.includes('edit') ? [...e.actions, 'comment'] : e.actions));
      if (found.length > 0) return ACTIONS.filter((action) => held.includes(action));
    }
  }
  return [];
}

describeOnEachStore('the permission rule', (store) => {
  let server: InProcessServer;
  let owner: Person;
  let members: Person[];
  let subjectIds: string[];
  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
    members = await Promise.all(['A', 'B', 'C'].map((name) => addMember(owner, name)));
    subjectIds = members.map(({ id }) => id);
    for (const inGroup of SUBJECTS.slice(3, 5)) {
      const { id } = await owner.api.groups.create({ name: inGroup.join() });
      for (const n of inGroup) await owner.api.groups.addMember({ id, memberId: members[n].id });
      subjectIds.push(id);
    }
    subjectIds.push((await owner.api.groups.list({})).items[0].id);
  });
  afterAll(() => server.stop());

  /** Made flat and then moved, deepest first, so that whole subtrees move. */
  async function build({ parents, entries }, name: string) {
    const ids: string[] = [];
    for (const _ of parents) ids.push((await owner.api.folders.create({ name })).id);
    for (let n = FOLDERS - 1; n >= 0; n--) {
      if (parents[n] >= 0) await owner.api.resources.move({ id: ids[n], folderId: ids[parents[n]] });
      const changes = entries
        .filter((e) => e.folder === n)
        .map((e) => ({ subjectId: subjectIds[e.subject], actions: e.actions }));
      await owner.api.sharing.update({ id: ids[n], changes });
    }
    return ids;
  }

  test('checks, lists and the share dialog all follow it', async () => {
    let round = 0;
    const seen = { open: 0, closed: 0 };
    const holds = fc.asyncProperty(scenario, async (given) => {
      const name = `round ${round++}`;
      const ids = await build(given, name);
      const lists = await Promise.all(members.map(({ api }) => api.resources.list({ name })));
      for (const [folder, id] of ids.entries()) {
        const { people } = await owner.api.sharing.get({ id });
        for (const [n, member] of members.entries()) {
          const expected = expectedActions(given, n, folder);
          const checked = await member.api.resources.get({ id }).then(
            ({ actions }) => actions,
            ({ code }) => code,
          );
          expect(checked).toEqual(expected.length > 0 ? expected : 'not_found');
          expect(lists[n].items.find((item) => item.id === id)?.actions ?? []).toEqual(expected);
          expect(people.find((person) => person.member.id === member.id)?.actions ?? []).toEqual(expected);
          seen[expected.length > 0 ? 'open' : 'closed']++;
        }
      }
    });
    await fc.assert(holds, { seed: 2027, numRuns: 15 });
    expect(Math.min(seen.open, seen.closed)).toBeGreaterThan(50);
  });
});
