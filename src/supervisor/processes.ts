// The other processes of this sandbox, which are all that its /proc shows.
import { readdirSync, readFileSync } from 'node:fs';

/** A process may fork between a search and its signal. */
const MAX_SEARCHES = 100;

/** In the order in which they were halted. */
const halted = new Set<number>();

export function allProcesses(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

/** Empty for a process that has ended, and for a file that this kernel or sandbox lacks. */
export function readKernelFile(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return '';
    throw error;
  }
}

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Parents go first, or a shell would see its job stop and take the terminal back. */
export function pauseAgent(): void {
  for (let search = 0; search < MAX_SEARCHES; search++) {
    const running = agentProcesses().filter(({ pid, isStopped }) => !isStopped && !halted.has(pid));
    if (running.length === 0) return;
    for (const { pid } of running) {
      signalProcess(pid, 'SIGSTOP');
      halted.add(pid);
    }
  }
}

/** A job that had been suspended before the pause stays so. */
export function resumeAgent(): void {
  for (const pid of [...halted].reverse()) signalProcess(pid, 'SIGCONT');
  halted.clear();
}

interface Found {
  pid: number;
  name: string;
  parent: number;
  session: string | undefined;
  isStopped: boolean;
}

/** All below the init but the supervisor and its own git, each after its parent. */
function agentProcesses(): Found[] {
  const all = allProcesses().map(describe);
  const { session } = describe(process.pid);
  const isOwnGit = (found: Found): boolean =>
    found.parent === process.pid && found.name === 'git' && found.session === session;
  const below = (parent: number): Found[] =>
    all
      .filter((found) => found.parent === parent && !isOwnGit(found))
      .flatMap((found) => [found, ...below(found.pid)]);
  return below(1).filter(({ pid }) => pid !== process.pid);
}

function describe(pid: number): Found {
  const stat = readKernelFile(`/proc/${pid}/stat`);
  const nameEnd = stat.lastIndexOf(')');
  const [state, parent, , session] = stat.slice(nameEnd + 2).split(' ');
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd);
  return { pid, name, parent: Number(parent), session, isStopped: state === 'T' };
}
