import type { Role } from '../../common/operations/accounts.ts';

export const ROLE_NAMES: Record<Role, string> = { member: 'Member', admin: 'Admin' };
