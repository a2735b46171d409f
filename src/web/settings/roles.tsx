import type { ReactElement } from 'react';
import type { Role } from '../../common/operations/accounts.ts';

export const ROLE_NAMES: Record<Role, string> = { member: 'Member', admin: 'Admin' };

export function RoleOptions(): ReactElement[] {
  return Object.entries(ROLE_NAMES).map(([role, name]) => (
    <option key={role} value={role}>
      {name}
    </option>
  ));
}
