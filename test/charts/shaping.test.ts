import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countryOf } from '../../src/web/queries/charts/countries.ts';
import { amountOf, fullAmountOf } from '../../src/web/queries/charts/numbers.ts';
import { flowsOf } from '../../src/web/queries/charts/types/sankey.ts';
import { treeOfParents } from '../../src/web/queries/charts/types/tree.ts';

test.each([
  ['9007199254740993', {}, '9,007,199,254,740,993'],
  ['-0.50', {}, '-0.50'],
  [0.1 + 0.2, {}, '0.3'],
  ['NaN', { style: 'currency' }, 'NaN'],
  ['9007199254740993.125', { style: 'currency', currency: 'EUR' }, '€9,007,199,254,740,993.125'],
  ['9007199254740993.005', { decimals: 2 }, '9,007,199,254,740,993.01'],
  [0.256, { style: 'percent' }, '25.6%'],
  ['1234567', { style: 'currency', compact: true }, '$1.2M'],
])('the amount %j as %j reads %s', (value, format, text) => {
  expect(amountOf(value, format)).toBe(text);
});

test('a tooltip is never compact', () => {
  expect(fullAmountOf('1234567.89', { compact: true, decimals: 0 })).toBe('1,234,567.89');
});

test.each([
  ['United States', ['USA', 'us', 'U.S.', ' united states of america ', 840]],
  ['Czechia', ['Czech Republic', 'CZE']],
  ['Côte d’Ivoire', ["Cote d'Ivoire", 'Ivory Coast']],
  ['Andorra', ['AND', '020', 20]],
  ['Congo - Kinshasa', ['DRC', 'Democratic Republic of the Congo']],
  ['Congo - Brazzaville', ['Congo']],
  ['Singapore', ['SG']],
  ['Kosovo', ['XK']],
  [undefined, ['Atlantis', '', null, '__proto__']],
])('%s goes by %j', (country, values) => {
  expect(values.map(countryOf)).toEqual(values.map(() => country));
});

const links = fc.array(fc.tuple(fc.nat(6), fc.nat(6), fc.constant(1)), { maxLength: 25 });

test('any flows are all kept, in a graph with no cycle', () => {
  fc.assert(
    fc.property(links, (rows) => {
      let left = flowsOf(rows).links;
      expect(left).toHaveLength(rows.length);
      for (const _ of rows) left = left.filter((link) => left.some(({ target }) => target === link.source));
      expect(left).toEqual([]);
    }),
    { seed: 7 },
  );
});

test('any parents give a tree that has each node once', () => {
  const namesOf = ({ name, children }) => [name, ...children.flatMap(namesOf)];
  fc.assert(
    fc.property(links, (rows) => {
      const named = new Set(rows.flatMap(([node, parent]) => [`${node}`, `${parent}`]));
      expect(treeOfParents(rows).roots.flatMap(namesOf).sort()).toEqual([...named].sort());
    }),
    { seed: 7 },
  );
});
