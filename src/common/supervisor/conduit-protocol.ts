// The requests that go on as a conduit. The supervisor says `opened`, and at last gives a reply.
import * as z from 'zod';
import type { TerminalSize } from '../runs/terminal.ts';

export interface Command {
  /** A program, which is looked for on the sandbox's `PATH`, and its arguments. No shell reads them. */
  command: string[];
  /** The home, unless given. */
  cwd?: string;
  /** On top of what a shell beside the agent has. */
  env?: Record<string, string>;
  /** Runs it on a pseudo-terminal, which has one output and cannot be half closed. */
  terminal?: TerminalSize;
}

export type ConduitRequest =
  | ({ type: 'exec' } & Command)
  /** To a port on the sandbox's own loopback. */
  | { type: 'connect'; port: number }
  | { type: 'sftp' };

/** What the server may say to a command. A signal goes to its whole process group. */
export type Control = ({ type: 'resize' } & TerminalSize) | { type: 'signal'; name: NodeJS.Signals };

export const conduitEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('opened') }),
  // A supervisor that is older than the request gives no answer.
  z.object({ type: z.literal('done'), answer: z.object({ exitCode: z.int().min(0).max(255) }).optional() }),
  z.object({ type: z.literal('failed'), message: z.string().max(2000) }),
]);
