import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inOrder, neededBy } from '../../src/common/missions/graph.ts';
import { layOut } from '../../src/common/missions/layout.ts';
import { mergeEdits } from '../../src/common/missions/merging.ts';
import { MISSION_STATES, stateAfter } from '../../src/common/missions/states.ts';

const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 2, maxLength: 12 })
  .map((all) =>
    all.map((needs, index) => ({
      id: `t${index}`,
      dependsOn: index ? needs.map((n) => `t${n % index}`) : [],
    })),
  )
  .chain((tasks) => fc.shuffledSubarray(tasks, { minLength: tasks.length }));

test('every task comes after all that it needs, and closing a circle is refused', () => {
  fc.assert(
    fc.property(graphs, (tasks) => {
      const order = inOrder(tasks).map(({ id }) => id);
      expect(order.toSorted()).toEqual(tasks.map(({ id }) => id).sort());
      for (const each of tasks)
        for (const needed of neededBy(each, tasks))
          expect(order.indexOf(needed)).toBeLessThan(order.indexOf(each.id));
      const last = tasks.find(({ id }) => id === order.at(-1));
      const [first = last.id] = neededBy(last, tasks);
      const circle = tasks.map((each) => (each.id === first ? { ...each, dependsOn: [last.id] } : each));
      expect(() => inOrder(circle)).toThrow(/in a circle: .*→/);
    }),
    { seed: 7 },
  );
});

test('unknown and repeated ids are refused by name', () => {
  expect(() => inOrder([{ id: 'a', dependsOn: ['b'] }])).toThrow('a depends on b, which is no task');
  expect(() => inOrder([0, 1].map(() => ({ id: 'a', dependsOn: [] })))).toThrow('Two tasks have the id a');
});

test('a delivery can only follow a verification that passed', () => {
  expect(MISSION_STATES.filter((state) => stateAfter(state, 'delivery-approved'))).toEqual(['verified']);
  expect(MISSION_STATES.filter((state) => stateAfter(state, 'passed'))).toEqual(['verifying']);
  expect(stateAfter('delivering', 'cancelled')).toBeUndefined();
});

test('a drawing has each task in a cell of its own, below all that it depends on', () => {
  const picks = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 60 });
  const drawn = fc.property(picks, fc.integer({ min: 1, max: 6 }), (needs, columns) => {
    const tasks = needs.map((picked, index) => ({
      id: `t${index}`,
      dependsOn: index === 0 ? [] : picked.map((pick) => `t${pick % index}`),
    }));
    const cells = layOut(tasks.toReversed(), columns);
    expect(new Set([...cells.values()].map(({ row, column }) => `${row} ${column}`)).size).toBe(tasks.length);
    for (const { id, dependsOn } of tasks) {
      expect(cells.get(id).column).toBeLessThan(columns);
      for (const needed of dependsOn) expect(cells.get(needed).row).toBeLessThan(cells.get(id).row);
    }
  });
  fc.assert(drawn, { seed: 1, numRuns: 50 });
});

test("two people's edits are merged, and only a field that each changed differently is contested", () => {
  const base = { title: 'a', goal: 'a', context: 'a', paths: ['a'] };
  const mine = { title: 'mine', goal: 'same', context: 'a', paths: ['mine'] };
  const theirs = { title: 'a', goal: 'same', context: 'theirs', paths: ['theirs'] };
  expect(mergeEdits(base, mine, theirs)).toEqual({
    merged: { ...mine, context: 'theirs' },
    contested: ['paths'],
  });
});
