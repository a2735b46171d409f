// The frames of a run's terminal socket. Binary frames are the terminal's bytes: output from the
// server, input from the client. Text frames are the JSON messages below.
//
// Output never holds a query (such as `ESC[6n`), because the supervisor answers those, and never stops
// inside an escape sequence or a character. So a viewer needs no filter of its own.
import * as z from 'zod';
import { MAX_SIZE } from './terminal-socket.ts';

export const terminalSize = z.object({
  cols: z.int().min(2).max(MAX_SIZE.cols),
  rows: z.int().min(1).max(MAX_SIZE.rows),
});
export type TerminalSize = z.infer<typeof terminalSize>;

/** One open socket. A member who has two tabs open is two viewers. */
export const viewer = z.object({
  id: z.string().max(64),
  memberId: z.string().max(64),
  name: z.string().max(200),
});
export type Viewer = z.infer<typeof viewer>;

export const clientMessage = z.discriminatedUnion('type', [
  /** The size that this viewer would like. It applies while the viewer has control. */
  terminalSize.extend({ type: z.literal('resize') }),
  /** Needs `steer`. Typing takes control too, but only while nobody has it. */
  z.object({ type: z.literal('take-control') }),
  z.object({ type: z.literal('release-control') }),
]);
export type ClientMessage = z.infer<typeof clientMessage>;

export type ServerMessage =
  /** There is no terminal to show yet, or it cannot be reached for now. A snapshot follows. */
  | { type: 'waiting' }
  /** Reset the terminal, give it this size, and write `data`. Sent again to a viewer that fell behind. */
  | ({ type: 'snapshot'; data: string } & TerminalSize)
  /** The terminal has this size from here on. Apply it after the output that came before. */
  | ({ type: 'size' } & TerminalSize)
  /** Who watches, and whose input counts. Everyone else's input is dropped. */
  | { type: 'control'; you: string; canSteer: boolean; controllerId: string | null; viewers: Viewer[] }
  /** The last message: do not reconnect. A run that has ended sends its last screen, then this. */
  | { type: 'exit'; exitCode: number | null };
