// Sandboxes and the proxy are found by a label on their command line. Unlike a recorded process id, it is
// there from the first instant, and never comes to mean another process.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

const POLL_MS = 2;
const MAX_POLLS = 5000;
/** A sandbox that is still starting may fork between a search and the kill. */
const MAX_SEARCHES = 5;

/** `dataDir` is a real path. Servers on other data directories have other labels. */
export function labelOf(dataDir: string, name: string): string {
  return `aether-${createHash('sha256').update(dataDir).digest('hex').slice(0, 16)}-${name}`;
}

/** The processes that have this label as an argument. */
export function findLabelled(label: string): number[] {
  return allProcesses().filter((pid) => readProcess(pid, 'cmdline').includes(`\0${label}\0`));
}

/**
 * Kills those processes and their children, and waits until they are gone. One is the sandbox's init, which
 * goes only after all else in the sandbox. It is found as a child too, as an agent could rewrite its label.
 */
export async function killLabelled(label: string): Promise<void> {
  for (let search = 0; search < MAX_SEARCHES; search++) {
    const labelled = findLabelled(label);
    if (labelled.length === 0) return;
    const children = allProcesses().filter((pid) => labelled.includes(statusOf(pid).parent));
    const doomed = [...new Set([...children, ...labelled])];
    for (const pid of doomed) kill(pid);
    for (let polls = 0; doomed.some((pid) => statusOf(pid).isAlive); polls++) {
      if (polls === MAX_POLLS) throw new Error(`The processes ${doomed.join(', ')} do not end.`);
      await delay(POLL_MS);
    }
  }
}

function allProcesses(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

function statusOf(pid: number): { isAlive: boolean; parent: number } {
  const stat = readProcess(pid, 'stat');
  const [state, parent] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { isAlive: stat !== '' && state !== 'Z' && state !== 'X', parent: Number(parent) };
}

/** Empty for a process that has ended, or that this user may not inspect. */
function readProcess(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch (error) {
    if (isOutOfReach(error)) return '';
    throw error;
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (!isOutOfReach(error)) throw error;
  }
}

function isOutOfReach(error: unknown): boolean {
  return ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '');
}
