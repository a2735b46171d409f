// Unsaved edits. They are kept in IndexedDB, so they outlast a refused save, a reload and a crash.
import { Text } from '@codemirror/state';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { AetherError } from '../../common/errors.ts';
import { isWithin } from '../../common/files/paths.ts';
import type { FilePlace } from '../../common/operations/files.ts';
import { createStore, toastError } from '../ui/index.ts';

const WRITE_AFTER_MS = 250;

/** A text file as the server had it. One that does not exist yet has no revision. */
export interface Version {
  revision: string | null;
  text: string;
}

export interface Draft {
  base: Version;
  doc: Text;
}

interface Schema extends DBSchema {
  drafts: { key: [scope: string, path: string]; value: { path: string; base: Version; lines: string[] } };
}

let opening: Promise<IDBPDatabase<Schema>> | undefined;
let hasWarned = false;
const scopes = new Map<string, Drafts>();

/** Tabs share the one stored draft of a file, so each says what it has written. Otherwise they would overwrite it. */
const otherTabs = new BroadcastChannel('aether-files');
otherTabs.onmessage = ({ data }: MessageEvent<{ scope: string; paths: string[] }>): void =>
  void scopes.get(data.scope)?.reread(data.paths).catch(warn);

function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>('aether-files', 1, {
    upgrade: (created) => void created.createObjectStore('drafts'),
  });
  return opening;
}

function warn(cause: unknown): void {
  if (hasWarned) return;
  hasWarned = true;
  const remedy = 'Save before you close or reload this page.';
  toastError(new AetherError('unavailable', 'This browser cannot keep unsaved edits.', { remedy, cause }));
}

export function draftsOf(memberId: string, { workspaceId, branch, runId }: FilePlace): Drafts {
  const scope = [memberId, workspaceId ?? runId, branch].join('/');
  const drafts = scopes.get(scope) ?? new Drafts(scope);
  scopes.set(scope, drafts);
  return drafts;
}

/** One member's drafts in one place. */
export class Drafts {
  /** By path. It changes with every key. */
  readonly all = createStore<ReadonlyMap<string, Draft>>(new Map());
  /** Null until the stored ones have been read. */
  readonly paths = createStore<string[] | null>(null);
  readonly #scope: string;
  readonly #unwritten = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(scope: string) {
    this.#scope = scope;
    void this.#read()
      .catch(warn)
      .then(() => this.#list());
    addEventListener('pagehide', () => this.#write());
    document.addEventListener('visibilitychange', () => this.#write());
  }

  get(path: string): Draft | undefined {
    return this.all.get().get(path);
  }

  set(path: string, draft: Draft | undefined): void {
    this.#hold(path, draft);
    this.#unwritten.add(path);
    clearTimeout(this.#timer);
    if (this.all.get().size === this.paths.get()?.length) {
      this.#timer = setTimeout(() => this.#write(), WRITE_AFTER_MS);
      return;
    }
    this.#list();
    this.#write();
  }

  within(folder: string): string[] {
    return [...this.all.get().keys()].filter((path) => isWithin(path, folder));
  }

  /** Follows a file or folder that has moved. A draft that is already at the new path stays, and so does the other. */
  move(from: string, to: string): void {
    for (const path of this.within(from)) {
      const moved = to + path.slice(from.length);
      if (this.get(moved)) continue;
      this.set(moved, this.get(path));
      this.set(path, undefined);
    }
  }

  /** Takes what another tab has stored, unless something has been typed here since. */
  async reread(paths: string[]): Promise<void> {
    for (const path of paths) {
      const before = this.get(path);
      const stored = await (await database()).get('drafts', [this.#scope, path]);
      if (this.#unwritten.has(path) || this.get(path) !== before) continue;
      this.#hold(path, stored && { base: stored.base, doc: Text.of(stored.lines) });
    }
    this.#list();
  }

  #hold(path: string, draft: Draft | undefined): void {
    const all = new Map(this.all.get());
    if (draft) all.set(path, draft);
    else all.delete(path);
    this.all.set(all);
  }

  #list(): void {
    this.paths.set([...this.all.get().keys()].sort());
  }

  async #read(): Promise<void> {
    const stored = await (await database()).getAll(
      'drafts',
      IDBKeyRange.bound([this.#scope], [this.#scope, []]),
    );
    this.all.set(new Map(stored.map(({ path, base, lines }) => [path, { base, doc: Text.of(lines) }])));
  }

  #write(): void {
    const paths = [...this.#unwritten];
    this.#unwritten.clear();
    if (paths.length === 0) return;
    database()
      .then((opened) => {
        const transaction = opened.transaction('drafts', 'readwrite');
        const requests = paths.map((path) => {
          const draft = this.get(path);
          return draft
            ? transaction.store.put({ path, base: draft.base, lines: draft.doc.toJSON() }, [
                this.#scope,
                path,
              ])
            : transaction.store.delete([this.#scope, path]);
        });
        // Committing at once lets the write outlive a page that is closing.
        transaction.commit();
        return Promise.all([...requests, transaction.done]);
      })
      .then(() => otherTabs.postMessage({ scope: this.#scope, paths }))
      .catch(warn);
  }
}
