// An agent that speaks JSON over pipes. It stands where a terminal's program would, and shows its transcript there.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import type { EventOf, TranscriptEvent } from '../../common/agents/events.ts';
import type { SessionLaunch } from '../../common/supervisor/protocol.ts';
import { MaskedStream } from '../secrets.ts';
import type { Process } from '../terminal/program.ts';
import type { PtyOptions } from '../terminal/pty.ts';
import type { Attention } from './attention.ts';
import { append } from './journal.ts';
import { Printer } from './printing.ts';

/** What a program has left running may hold its pipes open for good. */
const DRAIN_MS = 1000;
const KEPT_COMPLAINTS = 8;
/** Keeps every event within one answer to the server, however it is escaped. */
const MAX_TEXT_LENGTH = 600_000;

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** The exit code, as a shell gives it, once the output has been read. */
  exited: Promise<number>;
  /** The last lines of its standard error. */
  complaints: string[];
  signal(name: NodeJS.Signals): void;
}

export class Session implements Process {
  readonly launch: SessionLaunch;
  readonly attention: Attention;
  conversationId: string | undefined;
  /** Whether it has been told to stop, or has ended. It then takes no more prompts. */
  isOver = false;
  readonly #options: PtyOptions;
  readonly #printer = new Printer();
  readonly #prompts: EventOf<'prompt'>[] = [];
  /** Everything that has been asked, for when the conversation cannot be taken up again. */
  readonly #asked: string[] = [];
  #unanswered = '';
  #hasAnswered = false;
  #lastMessage = { id: '', text: '', isOpen: false };
  #speech: { event: EventOf<'message' | 'thought'>; stream: MaskedStream } | undefined;
  #child: Child | undefined;
  #wake = (): void => {};

  constructor(options: PtyOptions, launch: SessionLaunch, attention: Attention) {
    this.launch = launch;
    this.attention = attention;
    this.conversationId = launch.conversation?.id;
    this.#options = options;
    if (launch.earlier) this.#asked.push(launch.earlier);
  }

  get hasPrompts(): boolean {
    return this.#prompts.length > 0;
  }

  /** Whether the agent has said or done anything in this turn. */
  get hasAnswered(): boolean {
    return this.#hasAnswered;
  }

  /** The agent's latest message, if nothing has followed it. */
  get lastWords(): string {
    return this.#lastMessage.isOpen ? this.#lastMessage.text : '';
  }

  /** All that has been asked so far, as the prompt of a new conversation. */
  get recap(): string {
    return this.#asked.join('\n\n');
  }

  /** Queues a prompt for a turn of its own. False if it is too late. */
  ask(id: string, text: string): boolean {
    if (this.isOver) return false;
    const prompt = { type: 'prompt', id, text } as const;
    this.#prompts.push(prompt);
    this.show(prompt);
    this.#wake();
    return true;
  }

  /** Waits for a prompt and starts its turn. One that failed unanswered goes before it. Null once it is over. */
  async startTurn(): Promise<string | null> {
    while (!this.hasPrompts && !this.isOver) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.isOver) return null;
    const { id: promptId, text: prompt } = this.#prompts.shift() as EventOf<'prompt'>;
    this.#asked.push(prompt);
    this.#unanswered += this.#unanswered ? `\n\n${prompt}` : prompt;
    this.#hasAnswered = false;
    this.attention.work();
    this.show({ type: 'turn', state: 'started', promptId });
    return this.#unanswered;
  }

  endTurn(state: 'finished' | 'interrupted' | 'failed'): void {
    if (state !== 'failed' || this.#hasAnswered) this.#unanswered = '';
    if (state === 'finished' && this.#lastMessage.text)
      append({ type: 'summary', text: this.#lastMessage.text });
    this.show({ type: 'turn', state });
  }

  show(given: TranscriptEvent): void {
    const event = 'text' in given ? { ...given, text: given.text.slice(0, MAX_TEXT_LENGTH) } : given;
    for (const piece of this.#masked(event)) this.#record(piece);
    this.#hasAnswered ||= event.type === 'message' || event.type === 'tool';
    const last = this.#lastMessage;
    if (event.type === 'message') {
      const before = last.isOpen && last.id === event.id ? last.text : '';
      this.#lastMessage = { id: event.id, text: before + event.text, isOpen: true };
    } else if (event.type !== 'prompt') {
      last.isOpen = false;
    }
  }

  /** A model's words come a few letters at a time, so a secret among them spans many events. */
  #masked(event: TranscriptEvent): TranscriptEvent[] {
    if (event.type === 'prompt') return [event];
    const open = this.#speech;
    const goesOn = open?.event.type === event.type && open.event.id === event.id;
    const held = goesOn ? '' : open?.stream.release();
    const pieces = open && held ? [{ ...open.event, text: held }] : [];
    if (event.type !== 'message' && event.type !== 'thought') {
      this.#speech = undefined;
      return [...pieces, event];
    }
    const stream = goesOn ? open.stream : new MaskedStream();
    this.#speech = { event, stream };
    return [...pieces, { ...event, text: stream.take(event.text) }];
  }

  #record(event: TranscriptEvent): void {
    this.#print(this.#printer.print(event));
    append(event);
  }

  showAside(line: string): void {
    this.#print(this.#printer.printAside(line));
  }

  setConversation(id: string): void {
    if (id !== this.conversationId) append({ type: 'conversation', id });
    this.conversationId = id;
  }

  loseConversation(): void {
    this.conversationId = undefined;
    this.show({
      type: 'notice',
      level: 'info',
      text: 'The conversation could not be resumed, so a new one starts.',
    });
  }

  /** Starts a program in a process group of its own. The shell finds it, and says so if it cannot. */
  spawn(command: string[], env: Record<string, string> = {}, stdin: string | null = null): Child {
    const script = stdin === null ? 'exec "$@"' : `exec "$@" <'${stdin}'`;
    const options = { cwd: this.#options.cwd, env: { ...this.#options.env, ...env }, detached: true };
    const started = spawn('/bin/sh', ['-c', script, 'aether', ...command], options);
    const complaints: string[] = [];
    // Its exit tells of a program that has stopped reading.
    started.stdin.on('error', () => started.stdin.destroy());
    createInterface({ input: started.stderr }).on('line', (line) => {
      if (complaints.push(line) > KEPT_COMPLAINTS) complaints.shift();
      this.showAside(line);
    });
    this.#child = { process: started, complaints, exited: exitOf(started), signal: signalerOf(started) };
    return this.#child;
  }

  stopAsking(): void {
    this.isOver = true;
    this.#wake();
  }

  end(exitCode: number): void {
    this.stopAsking();
    this.#print(this.#printer.finish());
    this.#options.onExit(exitCode);
  }

  signal(name: NodeJS.Signals): void {
    this.stopAsking();
    this.#child?.signal(name);
  }

  /** A transcript takes no keys, and has no size. */
  async write(): Promise<boolean> {
    return false;
  }

  async inTurn(): Promise<boolean> {
    return false;
  }

  resize(): void {}

  #print(text: string): void {
    this.attention.heardOutput();
    if (text) this.#options.onOutput(Buffer.from(text));
  }
}

async function exitOf(child: ChildProcessWithoutNullStreams): Promise<number> {
  const closed = new Promise((resolve) => child.once('close', resolve));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  await Promise.race([closed, delay(DRAIN_MS)]);
  return code ?? 128 + constants.signals[signal];
}

function signalerOf(child: ChildProcessWithoutNullStreams): Child['signal'] {
  return (name) => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, name);
  };
}
