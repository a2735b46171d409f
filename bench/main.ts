// `npm run bench [-- [--json] SUITE...]`. Each suite drives the built program, with default settings.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { aligned } from '../src/cli/output.ts';
import type { Measure } from './measure.ts';

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const all = readdirSync(`${import.meta.dirname}/suites`).map((file) => file.replace(/\.ts$/, ''));
const unknown = positionals.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no suite ${unknown}. Choose from ${all.join(', ')}.`);

const round = (value: number): number => Number(value.toPrecision(3));
const results: (Measure & { met: boolean })[] = [];
for (const name of positionals.length > 0 ? positionals : all) {
  console.error(`Measuring ${name}...`);
  const suite: { measure(): Promise<Measure[]> } = await import(`./suites/${name}.ts`);
  for (const { value, target, baseline, ...rest } of await suite.measure()) {
    results.push({
      ...rest,
      value: round(value),
      target: round(target),
      met: value <= target,
      baseline: baseline && round(baseline),
    });
  }
}

const rows = results.map(({ name, value, unit, target, baseline, met }) => [
  name,
  `${value} ${unit}`,
  `${target} ${unit}`,
  baseline ? `${baseline} ${unit}` : '',
  met ? 'met' : 'MISSED',
]);
console.log(
  values.json
    ? JSON.stringify(results, null, 2)
    : aligned([['MEASURE', 'VALUE', 'TARGET', 'BASELINE', ''], ...rows]),
);
