// The memory limit, where the runtime has no control group to enforce it with.
import { allProcesses, readKernelFile, signalProcess } from './processes.ts';

/** About as fast as programs can fill memory. The nearer the limit, the sooner the next look. */
const FILL_KB_PER_MS = 2000;
const MIN_PAUSE_MS = 250;
const MAX_PAUSE_MS = 5000;

/** Where the kernel counts its own kills, in control groups of version 2 and 1. */
const KILL_COUNTS = ['/sys/fs/cgroup/memory.events', '/sys/fs/cgroup/memory/memory.oom_control'];

let hasKilled = false;

export function ranOutOfMemory(): boolean {
  return hasKilled || KILL_COUNTS.some((path) => /^oom_kill [1-9]/m.test(readKernelFile(path)));
}

/** Kills the largest process whenever all together are past the limit, as the kernel would. */
export function watchMemory(limitKb: number): void {
  const roomKb = limitKb - totalOf(measure('status', /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm));
  if (roomKb < 0) enforce(limitKb);
  const pauseMs = Math.min(Math.max(roomKb / FILL_KB_PER_MS, MIN_PAUSE_MS), MAX_PAUSE_MS);
  setTimeout(watchMemory, pauseMs, limitKb);
}

/** The quick measure counts a page once for each process that shares it. This one is exact, and slow. */
function enforce(limitKb: number): void {
  const usages = measure('smaps_rollup', /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm);
  let excessKb = totalOf(usages) - limitKb;
  for (const { pid, kb } of usages.sort((a, b) => b.kb - a.kb)) {
    if (excessKb <= 0) return;
    if (pid === 1 || pid === process.pid) continue;
    signalProcess(pid, 'SIGKILL');
    hasKilled = true;
    excessKb -= kb;
  }
}

function measure(file: string, fields: RegExp): { pid: number; kb: number }[] {
  return allProcesses().map((pid) => {
    const amounts = [...readKernelFile(`/proc/${pid}/${file}`).matchAll(fields)];
    return { pid, kb: amounts.reduce((sum, [, kb]) => sum + Number(kb), 0) };
  });
}

function totalOf(usages: { kb: number }[]): number {
  return usages.reduce((sum, { kb }) => sum + kb, 0);
}
