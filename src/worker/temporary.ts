import { AetherError } from '../common/errors.ts';
import { TEMPORARY_IDLE_MINUTES, type TemporaryScope } from '../common/results/tasks.ts';

const MAX_HOLDERS = 8;

/** A session, or a DuckDB instance, whose temporary tables last as long as it does. */
interface Holder {
  readonly isOpen: boolean;
  close(): void;
}

interface Entry<Kept> {
  holder: Kept;
  version: string;
  names: Set<string>;
  expiry?: NodeJS.Timeout;
}

/** Keeps a holder for each scope, until it has been idle for long or the scope has a new version. */
export class Holders<Kept extends Holder> {
  /** Least recently used first. */
  private readonly entries = new Map<string, Entry<Kept>>();

  async use<T>(
    scope: TemporaryScope,
    open: () => Promise<Kept>,
    work: (holder: Kept) => Promise<T>,
  ): Promise<T> {
    const { key, version } = scope;
    const earlier = this.entries.get(key);
    if (earlier && (earlier.version !== version || !earlier.holder.isOpen)) this.end(key);
    const found = this.entries.get(key);
    // Passed on, the query could read or change a lasting table that the temporary one used to hide.
    const gone = scope.reads.find((name) => !found?.names.has(name));
    if (gone !== undefined) throw ended(gone);

    const entry = found ?? { holder: await open(), version, names: new Set<string>() };
    clearTimeout(entry.expiry);
    this.entries.delete(key);
    for (const oldest of [...this.entries.keys()].toReversed().slice(MAX_HOLDERS - 1)) this.end(oldest);
    this.entries.set(key, entry);
    for (const name of scope.makes) entry.names.add(name);
    try {
      return await work(entry.holder);
    } finally {
      entry.expiry = setTimeout(() => this.end(key), TEMPORARY_IDLE_MINUTES * 60_000);
    }
  }

  private end(key: string): void {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    clearTimeout(entry?.expiry);
    if (entry?.holder.isOpen) entry.holder.close();
  }
}

function ended(name: string): AetherError {
  return new AetherError('query_failed', `The temporary table ${name} is gone, so nothing was run.`, {
    remedy: `Run the cell that makes it again. Temporary tables end after ${TEMPORARY_IDLE_MINUTES} idle minutes, and when their connector changes, you lose access to what they were made from, or their connection or worker ends.`,
    details: { endedTable: name },
  });
}
