// One connection carries one request. The supervisor answers with any number of byte frames and then a
// reply; only `attach` and the conduits go on in both directions. A supervisor may be older than the
// server that asks it, so requests and answers only ever gain optional fields.
import * as z from 'zod';
import type { ProfileName } from '../agents/profiles.ts';
import { MAX_CALL_BYTES, MAX_WAITING_CALLS } from '../coordination/limits.ts';
import { COMMIT_PATTERN } from '../repositories/refs.ts';
import type { Baseline } from '../runs/baseline.ts';
import { type TerminalSize, terminalSize, type Viewer, viewer } from '../runs/terminal.ts';
import { MAX_SHELLS } from '../runs/terminal-socket.ts';
import { type AgentSetupRequests, agentSetupAnswers } from './agent-setup.ts';
import { type FileRequests, fileAnswers } from './files.ts';
import { SETUP_OUTPUT } from './layout.ts';
import { refusal } from './refusal.ts';

export interface Author {
  name: string;
  email: string;
}

export interface Launch {
  command: string[];
  /** Written to the task file. */
  task: string;
  /** What the agent reads in place of the terminal. */
  stdin: string | null;
  env: Record<string, string>;
  /** The values in `env` that are masked in all that the agent shows. */
  secrets?: string[];
  size: TerminalSize;
  scrollback: number;
  /** How long the agent may print nothing before it is taken to be waiting. */
  silenceMs?: number;
  /** Files, by path, through which an agent reports how it stands. */
  hooks?: Record<string, string>;
  /** Takes the place of `command`, for an agent that speaks JSON over pipes. */
  session?: SessionLaunch;
}

export interface SessionLaunch {
  /** The Agent Client Protocol, or the output of this profile's headless mode. */
  protocol: 'acp' | ProfileName;
  /** With its placeholders, since it may be started more than once. */
  command: string[];
  prompt: { id: string; text: string };
  /** What goes before the prompt if no conversation can be resumed. */
  earlier: string;
  conversation?: { id: string; costUsd: number };
}

export interface Commit extends Baseline {
  /** What the run published before it was resumed. The new commit goes on from it. */
  previous?: string;
  /** Whether the message names co-authors, and so needs a commit though the agent has left nothing to commit. */
  credits?: boolean;
  branch: string;
  author: Author;
  message: string;
  /** Given, so that trying again after a crash makes the same commit. */
  date: string;
  /** Whether the agent's own commits stay in the history. If not, its `.git` objects are not even read. */
  keepHistory: boolean;
}

export interface Requests extends FileRequests, AgentSetupRequests {
  checkout: {
    /** Where the base branch stands. */
    base: string;
    baseBranch: string;
    branch: string;
    author: Author;
    /** Where the run's branch stands, if not at the base. */
    head?: string;
    /** Lines of an object's id and a ref, as in `packed-refs`. */
    tags?: string;
    /** The address that `git push origin` goes to. */
    origin?: string;
  };
  /** Moves the checkout's copy of a branch, for the agent to merge. */
  offer: { branch: string; commit: string };
  /** Streams a byte at first, and whenever the diff has changed, until the connection closes. */
  watch: Baseline & { maxWatches: number };
  /** Clears what an earlier attempt of the run left, but for the files of its checkout. */
  recycle: object;
  /** Starts the set-up script unless it has been started, and says how it stands: at its end, or shortly. */
  setup: { script: string; env: Record<string, string>; secrets: string[]; limitMs: number };
  /** Starts the agent. Asking again changes nothing. */
  start: Launch;
  /** Answers when the agent has exited and all its output is recorded. */
  wait: object;
  /** Asks the agent to exit, and answers when it has or when the time is up. */
  stop: { graceMs: number };
  /** Submits a text to the agent, once for each id. It is not `delivered` if the agent exited first. */
  message: { id: string; text: string };
  /** Streams the agent's events that follow a cursor, a line of JSON each, whichever supervisor heard them. */
  events: { after: Answers['events']['cursor']; wait: boolean };
  /** Answers an enhanced agent's permission request: the one named, or else the only one. */
  permit: { request?: string; option: string; by: string };
  /** Brings the answers to the helper command's last calls, and answers with the next once there is one. */
  calls: { answered: { id: string; json: string }[] };
  /** Ends an enhanced agent's turn. */
  interrupt: object;
  /** Streams what `git diff` prints for the checkout as it is. */
  diff: Baseline & { paths?: string[]; options: readonly string[]; maxBytes: number };
  /** Commits the checkout as it is. */
  commit: Commit;
  /** Streams a thin pack of what `commit` made. */
  pack: { base: string; commit: string; known?: string[] };
  /** Streams the recording, whether this supervisor made it or an earlier one. */
  recording: { format: 'raw' | 'text' };
  /** How the agent ended and what it last showed, whether under this supervisor or an earlier one. */
  outcome: { size: TerminalSize; scrollback: number };
  /** The numbers of the open shells. */
  shells: object;
  /** Answers with its number, or with null if there are too many. `typed` waits at its prompt for Enter. */
  openShell: { typed?: string };
  /** Answers whether there was such a shell. */
  closeShell: { shell: number };
  /** Saves a file among the pasted images. */
  image: { name: string; base64: string };
  /** Joins the agent's terminal, or a shell's. */
  attach: { viewer: Viewer; shell?: number };
  /** Halts all that the agent runs, and lets it go on. */
  pause: object;
  resume: object;
  /** Whether a process has been killed at the memory limit. */
  memory: object;
  /** Whether anyone has been connected, or a shell has printed, since this was last asked. */
  activity: object;
}

export type Request = { [Type in keyof Requests]: { type: Type } & Requests[Type] }[keyof Requests];

const MAX_VIEWERS = 500;

const exitCode = z.int().min(0).max(255);
const notices = z.array(z.string().max(1000)).max(10);
const nothing = z.null();

export const screen = terminalSize.extend({ data: z.string() });
export type Screen = z.infer<typeof screen>;

/** An agent can take over its supervisor, so the server parses all that a supervisor says. */
export const answers = {
  ...fileAnswers,
  ...agentSetupAnswers,
  checkout: z.object({ notices }),
  offer: nothing,
  watch: nothing,
  recycle: nothing,
  setup: z.object({
    exitCode: exitCode.nullable(),
    timedOut: z.boolean(),
    lines: z.array(z.string().max(SETUP_OUTPUT.lineLength)).max(SETUP_OUTPUT.lines),
    skippedLines: z.int().min(0),
  }),
  start: nothing,
  wait: z.object({ exitCode }),
  stop: nothing,
  message: z.object({ delivered: z.boolean() }),
  events: z.object({ cursor: z.object({ journal: z.uuid(), offset: z.int().min(0) }).nullable() }),
  permit: z.object({ outcome: z.enum(['taken', 'closed', 'ambiguous', 'unknown-option']) }),
  interrupt: nothing,
  calls: z.array(z.object({ id: z.uuid(), json: z.string().max(MAX_CALL_BYTES) })).max(MAX_WAITING_CALLS),
  diff: z.object({ cut: z.boolean() }),
  commit: z.object({ commit: z.string().regex(COMMIT_PATTERN), notices }),
  pack: nothing,
  pause: nothing,
  resume: nothing,
  memory: z.object({ ranOut: z.boolean() }),
  activity: z.boolean(),
  recording: nothing,
  shells: z.array(z.int().min(1)).max(MAX_SHELLS),
  openShell: z.int().min(1).nullable(),
  closeShell: z.boolean(),
  image: nothing,
  outcome: z.object({ exitCode: exitCode.nullable(), screen }),
};
export type Answers = { [Type in keyof typeof answers]: z.infer<(typeof answers)[Type]> };

export const reply = z.discriminatedUnion('type', [
  z.object({ type: z.literal('done'), answer: z.unknown() }),
  z.object({ type: z.literal('failed'), message: z.string().max(2000), refusal: refusal.optional() }),
]);
export type Reply = z.infer<typeof reply>;

/** What an attached viewer is told, beside the output's bytes. It sends the terminal socket's own messages. */
export const terminalEvent = z.discriminatedUnion('type', [
  screen.extend({ type: z.literal('snapshot') }),
  terminalSize.extend({ type: z.literal('size') }),
  z.object({
    type: z.literal('control'),
    controllerId: viewer.shape.id.nullable(),
    viewers: z.array(viewer).max(MAX_VIEWERS),
  }),
  z.object({ type: z.literal('exit'), exitCode }),
]);
export type TerminalEvent = z.infer<typeof terminalEvent>;
