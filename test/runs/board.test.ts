import { expect, onTestFinished, test } from 'vitest';
import { BOARD_COLUMNS } from '../../src/common/runs/board.ts';
import { clearAttention, raiseAttention } from '../../src/server/runs/reports.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, type Person, share, socketOf } from '../support/people.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { ended, printed } from './launching.ts';
import { openShop } from './steering.ts';

async function boardOf({ api }: Person, filter = {}) {
  const columns = await Promise.all(BOARD_COLUMNS.map((column) => api.board.list({ column, ...filter })));
  return columns.map(({ items }) => items.map(({ name }) => name));
}

function listen(person: Person) {
  const counts: number[] = [];
  const socket = socketOf(person, '/board').on('message', (news) =>
    counts.push(JSON.parse(`${news}`).needsYou),
  );
  onTestFinished(() => socket.close());
  return counts;
}

describeOnEachStore(
  'the board',
  (store) => {
    test('sorts runs by who is needed, and tells each member only of what they may view', async () => {
      const { server, owner, id, launch, report } = await openShop({ store });
      const [viewer, stranger] = [await addMember(owner), await addMember(owner, 'Third Member')];
      await share(owner, id, viewer, ['view']);
      const [own, viewed, unseen] = [listen(owner), listen(viewer), listen(stranger)];
      await until(() => unseen.length > 0);

      const first = await launch('echo up; sleep 600', { task: 'First' });
      const second = await ended(owner, await launch('true', { task: 'Second' }));
      await printed(owner, first, 'up');
      await report(raiseAttention, first, { cause: 'login', message: 'Sign in again.', remedy: null });
      await until(() => own.at(-1) === 1 && viewed.length > 1);
      expect(await boardOf(owner)).toEqual([['First'], [], ['Second']]);
      expect(await boardOf(viewer)).toEqual([[], ['First'], ['Second']]);
      expect(await boardOf(viewer, { mine: true })).toEqual([[], [], []]);
      expect(await boardOf(stranger, { workspaceId: id })).toEqual([[], [], []]);
      expect([viewed.at(-1), unseen]).toEqual([0, [0]]);

      await share(owner, first.id, viewer, ['view', 'steer']);
      await until(() => viewed.at(-1) === 1);
      await report(clearAttention, first);
      await until(() => own.at(-1) === 0);

      await owner.api.runs.close({ id: first.id });
      const page = await owner.api.board.list({ column: 'finished', limit: 1 });
      expect(await boardOf(owner)).toEqual([[], [], ['First', 'Second']]);
      const rest = await owner.api.board.list({ column: 'finished', cursor: page.nextCursor as string });
      expect(rest.items.map(({ name }) => name)).toEqual(['Second']);

      await server.platform.store.db
        .updateTable('runs')
        .set({ archived_at: 1 })
        .where('id', '=', second.id)
        .execute();
      expect(await boardOf(owner)).toEqual([[], [], ['First']]);
      expect(await boardOf(owner, { archived: true })).toEqual([[], [], ['Second']]);
    });
  },
  ['git', 'bubblewrap'],
);
