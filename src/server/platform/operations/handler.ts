import type { Readable } from 'node:stream';
import type { Operation, OutputOf, ParsedInputOf } from '../../../common/operations/contract.ts';
import type { Peer } from '../http/arrival.ts';
import type { Transactor } from '../store/store.ts';
import type { Caller, Need } from './gate.ts';

export type Effect = 'read' | 'write' | 'destroy';

/** What an interface (REST, or the server calling itself) knows about a call, apart from its input. */
export interface CallContext {
  /** Aborts when whoever called has gone. */
  signal: AbortSignal;
  /** The body of an upload, which fails with `too_large` past the contract's limit. Otherwise empty. */
  upload: Readable;
  /** The network address that the call came from. */
  address: string;
  peer?: Peer;
  /** The origin for links in the answer. The caller can sway it, so a link for anyone else starts with `platform.url`. */
  origin: string;
  /** The org whose subdomain the call came to. */
  orgSlug?: string | undefined;
  userAgent?: string | undefined;
  /** Gives the browser its sign-in cookie, or with null takes it away. */
  setSession(secret: string | null): void;
}

export interface PublicCall<Input> extends CallContext {
  input: Input;
}

/** Its `transact` is the store's, but the first transaction also holds the call's audit entry. */
export interface Call<Input = unknown> extends PublicCall<Input>, Transactor {
  caller: Caller;
  /**
   * Adds to the audit entry, which never includes the input by itself. A call that has done so is audited
   * even if it only reads, and even if it fails. `targetId` replaces the entry's target.
   */
  audit(details: { targetId?: string } & Record<string, unknown>): void;
}

/** The answer of an operation whose output is `'file'`. If the stream fails, the connection is cut. */
export interface FileAnswer {
  contentType: string;
  body: Readable | Uint8Array | string;
  /** The name to save it under. */
  filename?: string;
  headers?: Record<string, string>;
}

export type Answer<O extends Operation> = O['output'] extends 'file' ? FileAnswer : OutputOf<O>;

/** Absent entries let a need depend on the input: `[MEMBER, input.folderId && may(...)]`. */
type Needs = Need | (Need | undefined | null | false | '')[];

export interface Implementation<O extends Operation> {
  effect: Effect | ((input: ParsedInputOf<O>) => Effect);
  /** All that the caller must hold. Checked before `run`. */
  needs(input: ParsedInputOf<O>, caller: Caller): Needs | Promise<Needs>;
  run(call: Call<ParsedInputOf<O>>): Promise<Answer<O>>;
}

export interface PublicImplementation<O extends Operation> {
  run(call: PublicCall<ParsedInputOf<O>>): Promise<Answer<O>>;
}

export interface MemberHandler extends Implementation<Operation> {
  operation: Operation;
  isPublic: false;
}

interface PublicHandler extends PublicImplementation<Operation> {
  operation: Operation;
  isPublic: true;
}

export type Handler = MemberHandler | PublicHandler;

export function implement<O extends Operation>(
  operation: O,
  implementation: Implementation<NoInfer<O>>,
): Handler {
  return { ...(implementation as unknown as Implementation<Operation>), operation, isPublic: false };
}

/** For the few operations that someone who is not signed in may call. Each audits itself. */
export function implementPublic<O extends Operation>(
  operation: O,
  implementation: PublicImplementation<NoInfer<O>>,
): Handler {
  return { ...(implementation as unknown as PublicImplementation<Operation>), operation, isPublic: true };
}
