import { expect, test } from 'vitest';
import { fitted, valueAt, valuesIn } from '../../src/web/dashboards/variables/values.ts';

const variable = (type, more = {}) => ({ name: 'v', type, value: null, uses: [], ...more });

test.each([
  ['date_range', { x: '2024-02-01', bucket: 'month' }, '2024-02-01..2024-02-29'],
  ['date_range', { x: '2024-10-01 00:00:00', bucket: 'quarter' }, '2024-10-01..2024-12-31'],
  ['date_range', { x: '2024-12-30', bucket: 'week' }, '2024-12-30..2025-01-05'],
  ['date_range', { x: '2024-03-05' }, '2024-03-05..2024-03-05'],
  ['date', { x: '2024-03-05 10:00:00' }, '2024-03-05'],
  ['multiple_choice', { x: 7 }, ['7']],
  ['text', { x: null }, undefined],
])('a click gives a %s its value from %j', (type, mark, value) => {
  expect(valueAt(mark, variable(type), undefined)).toEqual(value);
});

test('a variable that is named for the series takes the series', () => {
  expect(valueAt({ x: 'March', series: 'North' }, variable('choice'), 'V')).toBe('North');
});

test('a value in the address counts only as far as the variable allows it', () => {
  const options = [{ value: 'a' }, { value: 'b' }];
  expect(valuesIn({ 'var-v': 7, 'var-other': 1 }, [variable('number')])).toEqual({ v: '7' });
  expect(fitted(variable('number'), 'seven', [])).toBeUndefined();
  expect(fitted(variable('multiple_choice'), ['b', 'z'], options)).toEqual(['b']);
  expect(fitted(variable('choice'), '__all__', options)).toBeUndefined();
  expect(fitted(variable('choice', { allowAll: true }), ['__all__'], options)).toBe('__all__');
});
