// Starting chats, and starting, stopping and ending their turns. Each turn is held under a lease.
import type { EventOf } from '../../common/chats/events.ts';
import { newId } from '../../common/ids.ts';
import {
  afterCommit,
  type Caller,
  type Job,
  type Lease,
  publicError,
  type Tx,
  waitUntil,
} from '../platform/index.ts';
import { Deltas } from './deltas.ts';
import { overtaken, respond, waitingOn } from './dialogue.ts';
import { type Ending, endTurn } from './ending.ts';
import { append, lockChat, readChat, readEvents, topicOfCommands, type Writer } from './log.ts';
import { settleNotices } from './notices.ts';
import type { Parts, Persona, PersonaSource, TurnHook } from './parts.ts';
import { findPersona } from './personas.ts';

const CHECK_AFTER_MS = 10_000;

export interface NewChat {
  id?: string;
  name: string;
  assistant: { id: string; name: string };
  /** False for a chat that a feature keeps for itself, and shows in its own place. */
  listed: boolean;
  /** The chat of which this is a subagent. */
  parentId?: string;
  /** A resource whose viewers may read it too. */
  followsId?: string | undefined;
  notebookId?: string | undefined;
  modelId?: string | null | undefined;
  effort?: string | null | undefined;
  autoApprove?: boolean | undefined;
  auto_approve_tools?: boolean;
  auto_answer_questions?: boolean;
}

function leaseOf(turnId: string): string {
  return `turn:${turnId}`;
}

/** A turn whose server has died is ended, never replayed: its tools may have acted already. */
export class Chats {
  readonly #parts: Parts;
  readonly #deltas: Deltas;
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#deltas = new Deltas(parts.platform);
  }

  /** Follows each turn, on whichever server is alive, until it has ended. */
  readonly watchdog: Job<Required<Writer>> = {
    kind: 'assistant.check-turn',
    run: (turn) =>
      this.#parts.platform.store.transact(async (tx) => {
        if (await this.#endIfAbandoned(tx, turn)) return;
        await this.#parts.platform.jobs.enqueue(tx, this.watchdog, turn, CHECK_AFTER_MS);
      }),
  };

  /** Sources are asked in the order that they were added, before that of the built-in and members' assistants. */
  addPersonas(source: PersonaSource): void {
    this.#parts.personas.splice(-1, 0, source);
  }

  /** For a source that builds on another assistant. */
  findPersona(...asked: Parameters<PersonaSource>): Promise<Persona> {
    return findPersona(this.#parts, ...asked);
  }

  onTurnEnded(hook: TurnHook): void {
    this.#parts.turnHooks.push(hook);
  }

  /** Checks nothing. Gives the chat's id. */
  async create(tx: Tx, owner: Caller, chat: NewChat): Promise<string> {
    const { resources } = this.#parts;
    const { id = newId(), name, parentId, followsId } = chat;
    await resources.create(tx, owner, { id, type: 'chat', name, parentId, isUnlisted: !chat.listed });
    if (followsId) await resources.follow(tx, owner.orgId, id, followsId);
    await tx
      .insertInto('chats')
      .values({
        id,
        assistant_id: chat.assistant.id,
        assistant_name: chat.assistant.name,
        model_id: chat.modelId,
        effort: chat.effort,
        notebook_id: chat.notebookId,
        listed: Number(chat.listed),
        auto_approve: Number(chat.autoApprove ?? false),
        auto_approve_tools: Number(chat.auto_approve_tools ?? false),
        auto_answer_questions: Number(chat.auto_answer_questions ?? false),
      })
      .execute();
    return id;
  }

  /** Starts a turn, or steers the one under way. Whatever that was waiting for is then moot. */
  async send(tx: Tx, chatId: string, message: EventOf<'message'>, idempotencyKey?: string): Promise<void> {
    const { platform, resources } = this.#parts;
    const chat = await lockChat(tx, chatId);
    const once = idempotencyKey && `message:${idempotencyKey}`;
    if (once && (await readEvents(tx, chatId, { once })).length > 0) return;
    const asked = await waitingOn(tx, chat);
    if (asked) await respond(this.#parts, tx, chat, overtaken(asked));
    const seq = await append(platform, tx, { chatId }, [message], { once });
    await tx.updateTable('chats').set({ last_message: seq }).where('id', '=', chatId).execute();
    await settleNotices(tx, chatId);
    await resources.touch(tx, chatId);
    if (chat.turn_id === null) await this.#begin(tx, chatId);
  }

  /** Its subagents stop too. It has ended once the chat is idle. */
  async stop(tx: Tx, chatId: string): Promise<void> {
    const inside = tx
      .selectFrom('resource_ancestors')
      .select('resource_id')
      .where('ancestor_id', '=', chatId);
    const stopped = await tx
      .updateTable('chats')
      .set({ stop_requested: 1, waiting_call_id: null })
      .where('id', 'in', inside)
      .where('turn_id', 'is not', null)
      .returning('id')
      .execute();
    for (const { id } of stopped)
      afterCommit(tx, () => this.#parts.platform.bus.publish(topicOfCommands(id)));
  }

  /** Ends the turns that a server left behind. */
  async recover(): Promise<void> {
    const { store } = this.#parts.platform;
    const live = await store.db
      .selectFrom('chats')
      .select(['id', 'turn_id'])
      .where('turn_id', 'is not', null)
      .execute();
    for (const { id, turn_id } of live)
      await store.transact((tx) => this.#endIfAbandoned(tx, { chatId: id, turnId: turn_id as string }));
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  async #begin(tx: Tx, chatId: string): Promise<void> {
    const { platform } = this.#parts;
    const turn = { chatId, turnId: newId() };
    const set = { state: 'working', turn_id: turn.turnId } as const;
    await append(platform, tx, { chatId }, [{ type: 'turn-started' }], { set });
    await platform.jobs.enqueue(tx, this.watchdog, turn, CHECK_AFTER_MS);
    const lease = (await platform.leases.take(tx, leaseOf(turn.turnId))) as Lease;
    afterCommit(tx, () => {
      const running = this.#drive(turn, lease)
        .catch((err: unknown) => platform.log.warn({ err, chatId }, "could not record a turn's end"))
        .finally(() => this.#running.delete(running));
      this.#running.add(running);
      this.#parts.platform.shutdown.waitFor(running);
    });
  }

  async #drive(writer: Required<Writer>, lease: Lease): Promise<void> {
    const { store, bus, log } = this.#parts.platform;
    const over = new AbortController();
    const gone = AbortSignal.any([lease.signal, this.#stopping.signal]);
    const isUnwanted = async (): Promise<boolean> => {
      const chat = await readChat(store.db, writer.chatId);
      return chat.stop_requested === 1 || chat.turn_id !== writer.turnId;
    };
    let stopped = false;
    const watching = waitUntil(bus, topicOfCommands(writer.chatId), over.signal, isUnwanted)
      .then((unwanted) => (stopped = unwanted))
      .catch((err: unknown) => log.warn({ err }, 'could not tell whether a turn was stopped'))
      .finally(() => over.abort());
    const endingFor = (error: unknown): Ending => {
      if (stopped) return { outcome: 'stopped' };
      if (gone.aborted || over.signal.aborted) return { outcome: 'interrupted' };
      const { code, message, remedy } = publicError(error, log);
      return { outcome: 'failed', error: { code, message, remedy } };
    };
    try {
      const { Turn } = await import('./turn.ts');
      const parts = { ...this.#parts, chats: this, deltas: this.#deltas };
      const turn = new Turn(parts, writer, AbortSignal.any([gone, over.signal]));
      for (let ended = false; !ended; ) {
        const ending = await turn.run().catch(endingFor);
        ended = await store.transact((tx) => this.#end(tx, writer, ending, turn.through));
      }
    } finally {
      over.abort();
      await watching;
      await store.transact((tx) => lease.release(tx));
    }
  }

  /** False if the turn has a message to go on with. */
  async #end(tx: Tx, writer: Required<Writer>, ending: Ending, seenThrough = Infinity): Promise<boolean> {
    const { chatId, turnId } = writer;
    const chat = await lockChat(tx, chatId);
    if (chat.turn_id !== turnId) return true;
    if (ending.outcome === 'done' && chat.last_message > seenThrough && !chat.stop_requested) return false;
    await this.stop(tx, chatId);
    await endTurn(this.#parts, tx, writer, ending);
    return true;
  }

  async #endIfAbandoned(tx: Tx, turn: Required<Writer>): Promise<boolean> {
    const chat = await tx
      .selectFrom('chats')
      .select('id')
      .where('turn_id', '=', turn.turnId)
      .executeTakeFirst();
    if (!chat) return true;
    if (await this.#parts.platform.leases.isHeld(tx, leaseOf(turn.turnId))) return false;
    return this.#end(tx, turn, { outcome: 'interrupted' });
  }
}
