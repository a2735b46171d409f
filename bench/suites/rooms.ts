import { type Measure, median, percentile } from '../measure.ts';
import { planOf } from '../plans.ts';
import { type Relay, startAether, startHocuspocus } from '../rooms/relays.ts';
import { type Load, type Outcome, type } from '../rooms/typing.ts';

const CROWD: Load = { typists: 200, keysASecond: 8, warmUpMs: 1000, measuredMs: 3000 };
const PAIR: Load = { typists: 1, keysASecond: 50, warmUpMs: 500, measuredMs: 1500 };
/** Long enough for the search index of the larger document to be brought up to date in it, twice. */
const LONE: Load = { typists: 1, keysASecond: 8, warmUpMs: 2000, measuredMs: 10_000 };

function run(relay: Relay, load: Load): Promise<Outcome> {
  return type(relay, load).finally(relay.stop);
}

async function besideHocuspocus(markdown: string, load: Load): Promise<[Outcome, Outcome]> {
  const aether = await startAether(markdown);
  return [await run(aether, load), await run(await startHocuspocus(aether.state), load)];
}

export async function measure(): Promise<Measure[]> {
  const [crowd, theirCrowd] = await besideHocuspocus(planOf(172_000), CROWD);
  const [pair, theirPair] = await besideHocuspocus(planOf(5000), PAIR);
  const sizes = await Promise.all([5000, 500_000].map((bytes) => startAether(planOf(bytes))));
  const [small, large] = await Promise.all(sizes.map((relay) => run(relay, LONE)));
  const theirP99 = percentile(theirCrowd.latencies, 0.99);
  return [
    {
      name: 'Server CPU for an edit, 200 editors at 8 a second (baseline: Hocuspocus)',
      value: crowd.cpuPerEdit,
      unit: 'µs',
      target: theirCrowd.cpuPerEdit / 2,
      baseline: theirCrowd.cpuPerEdit,
    },
    {
      name: 'Such an edit, stored and at a peer, p99 (baseline: Hocuspocus)',
      value: percentile(crowd.latencies, 0.99),
      unit: 'ms',
      target: theirP99,
      baseline: theirP99,
    },
    {
      name: 'A keystroke, stored and at a second editor, p50 (baseline: Hocuspocus)',
      value: median(pair.latencies),
      unit: 'ms',
      target: 5,
      baseline: median(theirPair.latencies),
    },
    {
      name: 'Server CPU for a keystroke in 500 KB, with its jobs (baseline: in 5 KB)',
      value: large.cpuPerEdit,
      unit: 'µs',
      target: 2 * small.cpuPerEdit,
      baseline: small.cpuPerEdit,
    },
  ];
}
