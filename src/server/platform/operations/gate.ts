import type { IncomingMessage } from 'node:http';
import type { Action, ResourceType } from '../../../common/access/actions.ts';
import type { Role } from '../../../common/operations/accounts.ts';
import type { Tx } from '../store/tables.ts';

/** A member of one org, acting through one sign-in or token. */
export interface Caller {
  userId: string;
  orgId: string;
  name: string;
  email: string;
  role: Role;
  platformAdmin: boolean;
  adminMode: boolean;
  homeFolderId: string;
  /** The sign-in or token; null when the server acts for a member who is away. */
  credentialId: string | null;
  /** Whether it came by a way that the org's admins control, such as their provider. It then leads to no other org. */
  boundToOrg?: boolean;
  /** The assistant or MCP client through which the member acts. */
  via?: { name: string; chatId?: string };
  /** Whether all SQL that the call leads to, however indirectly, is read-only. */
  readOnly?: boolean;
  /** Whether others will see what the call gives, so that it may neither make nor read a personal result. */
  sharedOnly?: boolean;
  /** Set when the server acts for a visitor of this public link, whose work is kept off members' workers. */
  publicLinkId?: string;
}

export interface ResourceNeed {
  kind: 'resource';
  type: ResourceType | 'resource';
  id: string;
  anyOf: readonly Action[];
  inTrash?: true;
}

export type Need = ResourceNeed | { kind: 'member' | 'orgAdmin' | 'platformAdmin' };

export const MEMBER: Need = { kind: 'member' };
export const ORG_ADMIN: Need = { kind: 'orgAdmin' };
export const PLATFORM_ADMIN: Need = { kind: 'platformAdmin' };

/** The need for an action on a resource; given several, any one of them. `'resource'` stands for any type. */
export function may(action: Action | Action[], type: ResourceNeed['type'], id: string): ResourceNeed {
  return { kind: 'resource', type, id, anyOf: [action].flat() };
}

/** What a caller holds on a resource that they may view. */
export interface Standing {
  type: ResourceType;
  actions: Action[];
  /** Rises whenever the resource is touched. */
  version: number;
}

export interface AuditRecord {
  actor: Pick<Caller, 'userId' | 'orgId' | 'adminMode' | 'via'>;
  operation: string;
  outcome: 'done' | 'refused' | 'failed';
  targetId?: string | undefined;
  details?: Record<string, unknown>;
}

/** Who is calling and what they may do. The access folder provides it, for HTTP, sockets and git alike. */
export interface Gate {
  /** The caller whose sign-in or token this is. Throws `unauthenticated`, also at another org's host. */
  authenticate(secret: string | undefined, request: IncomingMessage): Promise<Caller>;
  /** Throws `not_found` or `forbidden` unless every need is met, and audits the refusal under `operation`. */
  authorize(caller: Caller, needs: Need[], operation: string): Promise<void>;
  /** Throws `not_found` unless the caller may view the resource. Audits nothing, so it suits rechecks. */
  standing(caller: Caller, type: ResourceNeed['type'], id: string): Promise<Standing>;
  audit(tx: Tx, record: AuditRecord): Promise<void>;
}

/** Published with an org's id after someone there may have lost access, so that sockets recheck at once. */
export const ACCESS_TOPIC = 'access';
