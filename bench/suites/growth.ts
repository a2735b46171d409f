// Each feature through each of its interfaces, at ten times its usual size beside its usual size.
import { chromium } from '@playwright/test';
import { findProgram } from '../../scripts/system-programs.js';
import { removeScratchDirs } from '../../test/repositories/clones.ts';
import { ANALYSIS } from '../growth/analysis.ts';
import { CODE } from '../growth/code.ts';
import { type Feature, openSite, type Site, timeWay, type Ways } from '../growth/interfaces.ts';
import { TEAM } from '../growth/team.ts';
import { WRITING } from '../growth/writing.ts';
import type { Measure } from '../measure.ts';

const GROWTH = 10;
const NOISE_MS = 20;
const MOST_TRIES = 3;
/** No further try begins once this much has gone on one measure. */
const ENOUGH_MS = 1000;

async function measureFeature(sites: Site[], title: string, feature: Feature): Promise<Measure[]> {
  const sizes = [feature.usual, feature.usual * GROWTH];
  const inputs = await Promise.all(sites.map((site, at) => feature.prepare(site, sizes[at])));
  const measures: Measure[] = [];
  for (const [action, ways] of Object.entries(inputs[0])) {
    for (const way of Object.keys(ways) as (keyof Ways)[]) {
      const times: number[][] = [[], []];
      const started = performance.now();
      do {
        for (const [at, site] of sites.entries())
          times[at].push(await timeWay(site, way, inputs[at][action]));
      } while (times[0].length < MOST_TRIES && performance.now() - started < ENOUGH_MS);
      const [baseline, value] = times.map((tries) => Math.min(...tries));
      const [usual, large] = sizes.map((size) => size.toLocaleString('en'));
      const name = `${title}, ${large} ${feature.of}: ${action}, by ${way} (baseline: ${usual})`;
      measures.push({ name, value, unit: 'ms', baseline, target: baseline * GROWTH + NOISE_MS });
    }
  }
  return measures;
}

export async function measure(): Promise<Measure[]> {
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  const sites = await Promise.all([openSite(browser), openSite(browser)]);
  try {
    const measures: Measure[] = [];
    for (const [title, feature] of Object.entries({ ...ANALYSIS, ...WRITING, ...TEAM, ...CODE }))
      measures.push(...(await measureFeature(sites, title, feature)));
    return measures;
  } finally {
    await browser.close();
    await Promise.all(sites.flatMap(({ closing }) => closing.map((close) => close())));
    removeScratchDirs();
  }
}
