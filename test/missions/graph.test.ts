import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inOrder, neededBy } from '../../src/common/missions/graph.ts';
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
