import type { Generated } from 'kysely';
import type { ResourceType } from '../../common/access/actions.ts';
import type { Role } from '../../common/operations/accounts.ts';
import type { AuditEntry } from '../../common/operations/audit.ts';
import type { Group } from '../../common/operations/groups.ts';

declare module '../platform/index.ts' {
  interface Tables {
    orgs: { id: string; name: string; slug: string; created_at: number };
    users: {
      id: string;
      email: string;
      name: string;
      password_hash: string | null;
      platform_admin: number;
      email_proven_at: number | null;
      /** The org whose admin made the link that set the password. It opens no other. */
      password_org_id: string | null;
      /** Whether the account has had a bound sign-in, which may have left keys behind. */
      entered_by_org: Generated<number>;
      created_at: number;
    };
    members: { org_id: string; user_id: string; role: Role; home_folder_id: string; joined_at: number };
    credentials: {
      id: string;
      kind: 'session' | 'token';
      secret_digest: string;
      org_id: string;
      user_id: string;
      name: string;
      created_at: number;
      last_used_at: number | null;
      expires_at: number | null;
      admin_mode_until: number;
      bound_to_org: Generated<number>;
      address: string | null;
    };
    /** The link that creates the first admin has no org. */
    invites: {
      id: string;
      secret_digest: string;
      org_id: string | null;
      role: Role;
      email: string | null;
      uses: number;
      max_uses: number;
      created_by: string | null;
      created_at: number;
      expires_at: number;
    };
    /** Everyone is a group like any other, whose members are kept equal to the org's. */
    groups: { id: string; org_id: string; name: string; name_key: string; source: Group['source'] };
    /** `synced_by` is the provider that added the member, if an admin has not. */
    group_members: { group_id: string; user_id: string; synced_by: string | null };
    staged_members: { group_id: string; email: string };
    /** An org without a row keeps its entries for ever. */
    audit_retention: { org_id: string; days: number };
    resources: {
      id: string;
      org_id: string;
      type: ResourceType;
      parent_id: string | null;
      name: string;
      /** The name as it is searched and compared. */
      name_key: string;
      /** 0 for a folder and 1 for the rest, which is how lists are ordered. */
      tier: number;
      owner_id: string;
      is_home: number;
      version: number;
      created_at: number;
      updated_at: number;
      trashed_at: number | null;
      /** The resource whose trashing took this one along: itself, or something that it is inside. */
      trashed_with: string | null;
      /** A resource whose viewers may view this one too, though it is not inside that one. */
      follows_id: string | null;
      /** Why nobody may `edit` it just now. */
      locked_because: string | null;
      is_unlisted: Generated<number>;
    };
    /** A row for each resource and each thing that it is inside, and one at depth 0 for itself. */
    resource_ancestors: { resource_id: string; ancestor_id: string; depth: number };
    /** Sharing entries. `precedence` is 0 for a member, 1 for a group and 2 for Everyone. */
    grants: { resource_id: string; subject_id: string; precedence: number; actions: number };
    audit_entries: {
      id: string;
      org_id: string;
      at: number;
      actor_id: string;
      admin_mode: number;
      /** JSON: the caller's `via`. */
      via: string | null;
      operation: string;
      outcome: AuditEntry['outcome'];
      target_id: string | null;
      target_name: string | null;
      details: string;
    };
  }
}
