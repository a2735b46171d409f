import { ChevronsUpDown } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { api, useAction, useMe } from '../api/index.ts';
import { cx, Menu, MenuItem, MenuLabel } from '../ui/index.ts';
import styles from './sidebar.module.css';

export default function OrgSwitcher(): ReactElement {
  const { org, otherOrgs } = useMe();
  const go = useAction(api.sessions.switchOrg, {
    invalidates: [],
    onSuccess: ({ url }) => location.assign(url),
  });
  // Another tab has switched the cookie, and what this one shows is of the former org.
  const [shownId] = useState(org.id);
  useEffect(() => {
    if (org.id !== shownId) location.assign('/library');
  }, [org.id, shownId]);
  const trigger = (
    <button type="button" className={cx(styles.row, styles.switcher)} aria-label={`Switch org: ${org.name}`}>
      <span className={styles.text}>{org.name}</span>
      <ChevronsUpDown size={14} />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuLabel>Your orgs</MenuLabel>
      {[org, ...otherOrgs]
        .sort((a, b) => a.name.localeCompare(b.name))
        .map(({ id, name }) => (
          <MenuItem
            key={id}
            checked={id === org.id}
            onSelect={() => id !== org.id && go.mutate({ orgId: id })}
          >
            {name}
          </MenuItem>
        ))}
    </Menu>
  );
}
