// The client's side of the Agent Client Protocol. The agent reads, writes and runs things by itself, as it is
// in the sandbox already, so the client offers it no files and no terminal.
import { randomUUID } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import {
  type AgentCapabilities,
  type ClientConnection,
  client,
  type NewSessionRequest,
  ndJsonStream,
  type PermissionOption,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type StopReason,
} from '@agentclientprotocol/sdk';
import { messageOf } from '../../common/errors.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { eventOf, toolEventOf } from './acp-updates.ts';
import { causeOf } from './attention.ts';
import { append } from './journal.ts';
import { withoutJson } from './readers/pi.ts';
import type { Child, Session } from './session.ts';

const PLACE: NewSessionRequest = { cwd: INSIDE.checkout, mcpServers: [] };
const AUTH_REQUIRED = RequestError.authRequired().code;
const HUNG_UP_MS = 3000;

/** omp passes a provider's refusal on as a message, and ends its turn as if all were well. */
const REFUSAL = /^\s*(401|429) \{/;

const CUT_SHORT: Partial<Record<StopReason, string>> = {
  max_tokens: 'The model reached its limit of tokens.',
  max_turn_requests: 'The agent reached its limit of requests for one turn.',
  refusal: 'The model refused to go on.',
};

interface Link {
  child: Child;
  connection: ClientConnection;
  capabilities?: AgentCapabilities;
  /** Set once the conversation is open. Updates before that replay what the transcript already has. */
  sessionId?: string;
}

interface OpenRequest {
  title: string;
  options: PermissionOption[];
  resolve(response: RequestPermissionResponse): void;
}

export class Enhanced {
  readonly #session: Session;
  readonly #requests = new Map<string, OpenRequest>();
  #link: Link;
  #turn: 'none' | 'running' | 'interrupted' = 'none';
  /** The agent reports what the whole conversation has cost. */
  #reportedUsd: number;

  constructor(session: Session) {
    this.#session = session;
    this.#reportedUsd = session.launch.conversation?.costUsd ?? 0;
    this.#link = this.#connect();
  }

  /** Takes turns until the agent exits, and gives its exit code. */
  async run(): Promise<number> {
    const session = this.#session;
    let needsRestart = false;
    for (let prompt = await session.startTurn(); prompt !== null; prompt = await session.startTurn()) {
      // An agent reads its login when it starts.
      if (needsRestart) this.#restart();
      const error = await this.#takeTurn(prompt);
      const cause = error === null ? 'input' : causeOf(error);
      needsRestart = cause === 'login';
      if (this.#link.connection.signal.aborted) break;
      if (!session.hasPrompts) session.attention.wait(cause, error ?? '');
    }
    session.stopAsking();
    return this.#link.child.exited;
  }

  permit({ request, option, by }: Requests['permit']): Answers['permit'] {
    const [open, ...others] = [...this.#requests].filter(([id]) => id === (request ?? id));
    if (!open) return { outcome: 'closed' };
    if (others.length > 0) return { outcome: 'ambiguous' };
    const [id, { options }] = open;
    const chosen =
      options.find(({ optionId }) => optionId === option) ??
      options.find(({ kind }) => kind === `${option}_once`);
    if (chosen) this.#settle(id, chosen.optionId, by);
    return { outcome: chosen ? 'taken' : 'unknown-option' };
  }

  async interrupt(): Promise<void> {
    if (this.#turn === 'none') return;
    this.#turn = 'interrupted';
    const { connection, sessionId } = this.#link;
    if (sessionId) await connection.agent.notify('session/cancel', { sessionId });
    this.#withdrawRequests();
  }

  #connect(): Link {
    const child = this.#session.spawn(this.#session.launch.command);
    const { stdin, stdout } = child.process;
    const connection = client({ name: 'aether' })
      .onNotification('session/update', ({ params }) => {
        if (params.sessionId === link.sessionId) this.#take(params.update);
      })
      .onRequest('session/request_permission', ({ params, signal }) => this.#askPermission(params, signal))
      .connect(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
    const link: Link = { child, connection };
    const close = (): void => connection.close();
    child.exited.then(close, close);
    connection.signal.addEventListener('abort', () => {
      // An agent that has hung up can do no more, whether or not it exits by itself.
      setTimeout(() => child.signal('SIGKILL'), HUNG_UP_MS);
      if (this.#link === link) this.#session.stopAsking();
    });
    return link;
  }

  #restart(): void {
    const { child } = this.#link;
    this.#link = this.#connect();
    child.signal('SIGKILL');
  }

  /** Gives the error that ended the turn, if one did. */
  async #takeTurn(prompt: string): Promise<string | null> {
    const session = this.#session;
    this.#turn = 'running';
    try {
      const stopReason = await this.#prompt(prompt);
      if (REFUSAL.test(session.lastWords)) throw new Error(withoutJson(session.lastWords));
      const text = CUT_SHORT[stopReason];
      if (text) session.show({ type: 'notice', level: 'error', text });
      this.#endTurn(stopReason === 'cancelled' ? 'interrupted' : 'finished');
      return null;
    } catch (error) {
      const text = explain(error);
      const isStopped = this.#turn !== 'running' || this.#link.connection.signal.aborted;
      if (!isStopped) session.show({ type: 'notice', level: 'error', text });
      this.#endTurn(isStopped ? 'interrupted' : 'failed');
      return isStopped ? null : text;
    }
  }

  #endTurn(state: 'finished' | 'interrupted' | 'failed'): void {
    this.#withdrawRequests();
    this.#turn = 'none';
    this.#session.endTurn(state);
  }

  async #prompt(prompt: string): Promise<StopReason> {
    const link = this.#link;
    const { agent } = link.connection;
    link.capabilities ??=
      (await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION })).agentCapabilities ?? {};
    const reopened = link.sessionId ?? (await this.#reopen(link));
    const sessionId = reopened ?? (await this.#open(link));
    link.sessionId = sessionId;
    const text = reopened === undefined ? this.#session.recap : prompt;
    if (this.#turn === 'interrupted') return 'cancelled';
    return (await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }))
      .stopReason;
  }

  async #open({ connection }: Link): Promise<string> {
    const { sessionId } = await connection.agent.request('session/new', PLACE);
    this.#session.setConversation(sessionId);
    this.#reportedUsd = 0;
    return sessionId;
  }

  /** Takes up the run's conversation, if it has one and the agent can. */
  async #reopen({ connection: { agent }, capabilities }: Link): Promise<string | undefined> {
    const sessionId = this.#session.conversationId;
    const canResume = capabilities?.sessionCapabilities?.resume;
    if (sessionId === undefined || !(canResume || capabilities?.loadSession)) return undefined;
    try {
      await agent.request(canResume ? 'session/resume' : 'session/load', { ...PLACE, sessionId });
      return sessionId;
    } catch (error) {
      if (causeOf(explain(error)) !== 'error') throw error;
      this.#session.loseConversation();
      return undefined;
    }
  }

  #take(update: SessionUpdate): void {
    this.#session.attention.heardOutput();
    const event = eventOf(update);
    if (event) this.#session.show(event);
    if (update.sessionUpdate !== 'usage_update' || update.cost?.currency !== 'USD') return;
    const { amount } = update.cost;
    // A lower figure is from an agent that has started to count afresh.
    const usd = amount < this.#reportedUsd ? amount : amount - this.#reportedUsd;
    this.#reportedUsd = amount;
    if (usd > 0) append({ type: 'cost', usd });
  }

  #askPermission(request: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse> {
    const id = randomUUID();
    const tool = toolEventOf(request.toolCall);
    const options = request.options.map(({ optionId, name, kind }) => ({
      id: optionId,
      name,
      allows: kind.startsWith('allow'),
      always: kind.endsWith('always'),
    }));
    this.#session.show(tool);
    this.#session.show({ type: 'permission', id, toolId: tool.id, options });
    return new Promise((resolve) => {
      this.#requests.set(id, { title: tool.title ?? '', options: request.options, resolve });
      signal.addEventListener('abort', () => this.#settle(id, null, null));
      if (this.#turn === 'interrupted') this.#withdrawRequests();
      else this.#session.attention.wait('permission', tool.title);
    });
  }

  #withdrawRequests(): void {
    for (const id of this.#requests.keys()) this.#settle(id, null, null);
  }

  #settle(id: string, optionId: string | null, by: string | null): void {
    const request = this.#requests.get(id);
    if (!request) return;
    this.#requests.delete(id);
    this.#session.show({ type: 'answer', id, optionId, by });
    request.resolve({
      outcome: optionId === null ? { outcome: 'cancelled' } : { outcome: 'selected', optionId },
    });
    const [next] = this.#requests.values();
    if (next) this.#session.attention.wait('permission', next.title);
    else if (this.#turn === 'none') this.#session.attention.wait('input');
    else this.#session.attention.work();
  }
}

/** Agents put what went wrong in an error's message, or in its data. */
function explain(error: unknown): string {
  if (!(error instanceof RequestError)) return messageOf(error);
  const data = (error.data ?? {}) as { message?: unknown; details?: unknown };
  const detail = [data.message, data.details].find((text) => typeof text === 'string');
  const text = detail ?? error.message.replace(/^Internal error: /, '');
  return error.code === AUTH_REQUIRED && causeOf(text) !== 'login'
    ? `Authentication required: ${text}`
    : text;
}
