// Tells a browser when to fetch its board again. It says nothing of changes to what its member may not view.
import type { BoardNews } from '../../../common/runs/board.ts';
import { selectVisible, topicOfType } from '../../access/index.ts';
import {
  ACCESS_TOPIC,
  type Channel,
  type Connection,
  type Platform,
  type Session,
} from '../../platform/index.ts';
import { readUnsettled } from './columns.ts';

/** One step of a run touches it several times. */
const GATHER_MS = 150;
const MAX_CHECKED_IDS = 500;

export function boardChannel(platform: Platform): Channel {
  return {
    path: '/board',
    type: 'folder',
    maxFrameBytes: 128,
    async open(connection) {
      const session = new BoardSession(platform, connection);
      await session.recheck().catch((error: unknown) => connection.close(error));
      return session;
    },
  };
}

class BoardSession implements Session {
  readonly #platform: Platform;
  readonly #connection: Connection;
  readonly #unsubscribers: (() => void)[];
  #touched = new Set<string>();
  #hasAccessChanged = false;
  #toldMark: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #telling = Promise.resolve();

  constructor(platform: Platform, connection: Connection) {
    this.#platform = platform;
    this.#connection = connection;
    const { orgId } = connection.caller;
    this.#unsubscribers = [
      // A run's launch, and its way into and out of the trash, are told of through its workspace.
      ...(['run', 'workspace', 'mission'] as const).map((type) =>
        platform.bus.subscribe(topicOfType(orgId, type), (id) => this.#hear(id)),
      ),
      platform.bus.subscribe(ACCESS_TOPIC, (changedOrgId) => {
        this.#hasAccessChanged ||= changedOrgId === orgId;
        if (changedOrgId === orgId) this.#recheckSoon();
      }),
    ];
  }

  recheck(): Promise<void> {
    this.#telling = this.#telling.then(() => this.#tellIfChanged());
    return this.#telling;
  }

  closed(): void {
    clearTimeout(this.#timer);
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
  }

  #hear(id: string): void {
    this.#touched.add(id);
    this.#recheckSoon();
  }

  #recheckSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#connection.recheck();
    }, GATHER_MS);
  }

  async #tellIfChanged(): Promise<void> {
    const [touched, hasAccessChanged] = [[...this.#touched], this.#hasAccessChanged];
    this.#touched = new Set();
    this.#hasAccessChanged = false;
    const { needsYou, mark } = await readUnsettled(this.#platform.store.db, this.#connection.caller);
    if (mark === this.#toldMark && !hasAccessChanged && !(await this.#mayViewAny(touched))) return;
    this.#toldMark = mark;
    this.#connection.send(JSON.stringify({ needsYou } satisfies BoardNews));
  }

  async #mayViewAny(ids: string[]): Promise<boolean> {
    if (ids.length === 0 || ids.length > MAX_CHECKED_IDS) return ids.length > 0;
    const visible = selectVisible(this.#platform.store.db, this.#connection.caller);
    return (await visible.where('resources.id', 'in', ids).limit(1).executeTakeFirst()) !== undefined;
  }
}
