import { execFileSync } from 'node:child_process';

/** One figure. Lower is better, and `target` is the most that is acceptable, in the same unit. */
export interface Measure {
  name: string;
  value: number;
  unit: string;
  target: number;
  /** What the usual alternative took in the same run. */
  baseline?: number;
}

export function percentile(values: number[], share: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] as number;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median time of several tries, one after another, in milliseconds. */
export async function medianTime(tries: number, work: (attempt: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let attempt = 0; attempt < tries; attempt++) times.push(await timed(() => work(attempt)));
  return median(times);
}

/** Resident memory of a process and its children, in MB. */
export function residentMegabytes(pid: number): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const family = rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .filter(([own, parent]) => own === pid || parent === pid);
  return family.reduce((sum, [, , kibibytes = 0]) => sum + (kibibytes * 1024) / 1e6, 0);
}
