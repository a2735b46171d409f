import type { Action } from '../../src/common/access/actions.ts';
import type { InputOf, Operation } from '../../src/common/operations/contract.ts';
import type { GitHubStandIn } from '../support/github/stand-in.ts';
import type { Person } from '../support/people.ts';
import type { startSmtp } from '../support/receivers.ts';
import type { InProcessServer } from '../support/servers.ts';

export interface World {
  server: InProcessServer;
  github: GitHubStandIn;
  smtp: Awaited<ReturnType<typeof startSmtp>>;
  /** An org admin and the platform admin, with admin mode off. Creates the resources. */
  admin: Person;
  /** A plain member of the same org, who makes the call. */
  member: Person;
}

export interface Prepared<O extends Operation> {
  input: InputOf<O>;
  /** The sign-in that makes the call, where a token of the allowed caller's would not do. */
  session?: string;
  /** The bytes of an upload. */
  body?: string;
  /**
   * Who may make the call.
   * - A list of entries: `member`, once given all of them. The walk withholds each action in turn, and expects a refusal.
   * - `'owner'`: `admin` alone, as the one whom it belongs to.
   * - `'member'`: any member of any org, since the input names nothing of anyone's.
   * - `'anyone'`: even someone signed out.
   */
  allowed: { id: string; actions: Action[] }[] | 'owner' | 'member' | 'orgAdmin' | 'platformAdmin' | 'anyone';
  /** Runs once the entries are given, before the call. For what cannot be shared afterwards, such as the trash. */
  whenGranted?(): Promise<unknown>;
}

export interface Example {
  operation: Operation;
  prepare(world: World): Promise<Prepared<Operation>>;
}

/** A valid call on real resources. Each file in examples/ exports a list of these as `examples`. */
export function example<O extends Operation>(
  operation: O,
  prepare: (world: World) => Promise<Prepared<NoInfer<O>>>,
): Example {
  return { operation, prepare };
}
