import * as Y from 'yjs';
import type { ResourceType } from '../../common/access/actions.ts';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { CURRENT_VERSION } from '../../common/operations/versions.ts';
import { MAX_FRAME_BYTES } from '../../common/rooms/frames.ts';
import type { Module, Tx } from '../platform/index.ts';
import { Copy, MAX_ROOM_BYTES } from './copy.ts';
import { roomHandlers } from './handlers.ts';
import { RESTORING } from './impact.ts';
import type { EditHook, Follower, RoomKind } from './kind.ts';
import { createLog } from './log.ts';
import { indexingJob, queueIndexing } from './passages.ts';
import { type Editor, Room, type RoomParts } from './room.ts';
import { createSession } from './session.ts';
import { listVersions, noSuchVersion, readVersion } from './versions.ts';

/** An unused room is dropped from memory after this long. All of it is stored already, so nothing is written then. */
const LINGER_MS = 30_000;

interface Opened {
  room: Room;
  users: number;
  eviction?: NodeJS.Timeout;
}

/** The one way to read and edit a notebook's or document's content. The caller's permission is the operation's to check. */
export class Rooms {
  readonly #parts: RoomParts;
  readonly #kinds = new Map<ResourceType, RoomKind>();
  readonly #followers = new Map<ResourceType, Follower[]>();
  readonly #editHooks = new Map<ResourceType, EditHook[]>();
  readonly #opened = new Map<string, Opened>();

  constructor(parts: RoomParts) {
    this.#parts = parts;
  }

  get module(): Module {
    const { platform } = this.#parts;
    const textOf = (id: string): Promise<string> => this.#using(id, (room) => room.read(room.kind.text));
    return {
      handlers: roomHandlers(platform),
      jobs: [indexingJob(platform, textOf)],
      channels: [
        {
          path: '/rooms/{id}',
          type: 'resource',
          maxFrameBytes: MAX_FRAME_BYTES,
          open: async (connection) => {
            const { room, release } = await this.#hold(connection.resourceId);
            return createSession(room, connection, release, platform.now);
          },
        },
      ],
      stop: async () => {
        await Promise.all([...this.#opened.keys()].map((id) => this.#evict(id)));
      },
    };
  }

  define(kind: RoomKind): void {
    this.#kinds.set(kind.type, kind);
  }

  /** Call while the server is composed. The follower sees every later edit to a resource of that type. */
  follow(type: ResourceType, follower: Follower): void {
    this.#followers.set(type, [...(this.#followers.get(type) ?? []), follower]);
  }

  /** Call while the server is composed. */
  onEdit(type: ResourceType, hook: EditHook): void {
    this.#editHooks.set(type, [...(this.#editHooks.get(type) ?? []), hook]);
  }

  /** Gives a resource, created in the same transaction, its first content: a document, or one encoded as an update. */
  async create(tx: Tx, id: string, content: Y.Doc | Uint8Array): Promise<void> {
    const state = content instanceof Uint8Array ? content : Y.encodeStateAsUpdate(content);
    if (state.length > MAX_ROOM_BYTES) {
      throw new AetherError(
        'too_large',
        `This would take more than ${formatBytes(MAX_ROOM_BYTES)} to store.`,
      );
    }
    await createLog(tx, id, state, this.#parts.platform.now());
    await queueIndexing(this.#parts.platform, tx, id, 0);
  }

  /** Looks at everything acknowledged so far. `look` must neither change the document nor keep it. */
  read<Result>(id: string, look: (doc: Y.Doc) => Result): Promise<Result> {
    return this.#using(id, (room) => room.read(look));
  }

  /** Changes the document and, through `tx`, any records that belong with the change. All commit, or none. */
  edit<Result>(
    editor: Editor,
    id: string,
    change: (doc: Y.Doc, tx: Tx) => Result | Promise<Result>,
  ): Promise<Result> {
    return this.#using(id, (room) => room.edit(editor, change));
  }

  /** Looks at the document as it was in a version. */
  async readAt<Result>(id: string, version: string, look: (doc: Y.Doc) => Result): Promise<Result> {
    if (version === CURRENT_VERSION) return this.read(id, look);
    const updates = await readVersion(this.#parts.platform.store.db, id, version);
    return look(new Copy(await this.#kindOf(id), updates).doc);
  }

  /** Null for the first. */
  async versionBefore(id: string, version: string): Promise<string | null> {
    const ids = (await listVersions(this.#parts.platform.store.db, id)).map((each) => each.id);
    if (!ids.includes(version)) throw noSuchVersion();
    return ids[ids.indexOf(version) + 1] ?? null;
  }

  /** An edit that puts earlier content back. What it replaces is kept as a version, so it can be undone. */
  restore(editor: Editor, id: string, change: (doc: Y.Doc) => void): Promise<void> {
    return this.edit(editor, id, (doc) => doc.transact(() => change(doc), RESTORING));
  }

  async #using<Result>(id: string, use: (room: Room) => Promise<Result>): Promise<Result> {
    const { room, release } = await this.#hold(id);
    return use(room).finally(release);
  }

  async #hold(id: string): Promise<{ room: Room; release: () => void }> {
    const kind = this.#opened.get(id)?.room.kind ?? (await this.#kindOf(id));
    const opened = this.#opened.get(id) ?? { room: new Room(this.#parts, id, kind), users: 0 };
    this.#opened.set(id, opened);
    clearTimeout(opened.eviction);
    opened.users += 1;
    const release = (): void => {
      opened.users -= 1;
      if (opened.users === 0) opened.eviction = setTimeout(() => void this.#evict(id), LINGER_MS).unref();
    };
    return { room: opened.room, release };
  }

  async #kindOf(id: string): Promise<RoomKind> {
    const resource = await this.#parts.platform.store.db
      .selectFrom('resources')
      .select('type')
      .where('id', '=', id)
      .executeTakeFirst();
    const kind = resource && this.#kinds.get(resource.type);
    if (!kind) throw notFound('room');
    await kind.load?.();
    return {
      ...kind,
      followers: this.#followers.get(kind.type) ?? [],
      editHooks: this.#editHooks.get(kind.type) ?? [],
    };
  }

  async #evict(id: string): Promise<void> {
    const opened = this.#opened.get(id);
    this.#opened.delete(id);
    clearTimeout(opened?.eviction);
    await opened?.room.close();
  }
}
