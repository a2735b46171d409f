import { Link, useLocation } from '@tanstack/react-router';
import { BookOpen, ChevronsUpDown, LogOut, Search } from 'lucide-react';
import { lazy, type ReactElement, Suspense } from 'react';
import type { BoardNews } from '../../common/runs/board.ts';
import { useSignOut } from '../access/index.ts';
import { api, invalidate, useApi, useMe, useSignal } from '../api/index.ts';
import {
  Avatar,
  chooseTheme,
  createStore,
  cx,
  Kbd,
  Logo,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  THEME_CHOICES,
  useStore,
  useThemeChoice,
  VisuallyHidden,
} from '../ui/index.ts';
import { togglePalette } from './palette-host.tsx';
import { useSections } from './sections.ts';
import styles from './sidebar.module.css';

const OrgSwitcher = lazy(() => import('./org-switcher.tsx'));

const INBOX_POLL_MS = 10_000;

export function Sidebar({ onNavigate }: { onNavigate?(): void }): ReactElement {
  const { org, otherOrgs } = useMe();
  const orgName = <span className={styles.text}>{org.name}</span>;
  const sections = useSections();
  const pathname = useLocation({ select: (location) => location.pathname });
  const search = (): void => {
    onNavigate?.();
    togglePalette();
  };
  return (
    <nav className={styles.sidebar} aria-label="Main">
      <div className={styles.org}>
        <Logo size={20} />
        <Suspense fallback={orgName}>{otherOrgs.length > 0 ? <OrgSwitcher /> : orgName}</Suspense>
      </div>
      <button type="button" className={cx(styles.row, styles.search)} onClick={search}>
        <Search />
        <span className={styles.text}>Search</span>
        <Kbd keys="Mod+K" />
      </button>
      <div className={styles.links}>
        {sections.map(({ label, href, icon: Icon, alsoAt = [] }) => (
          <Link
            key={href}
            to={href}
            className={styles.row}
            data-current={[href, ...alsoAt].some((path) => pathname.startsWith(path))}
            onClick={onNavigate}
          >
            <Icon />
            <span className={styles.text}>{label}</span>
            {href === '/inbox' && <UnreadCount />}
            {href === '/runs' && <NeedsYouCount />}
            {href === '/missions' && <WaitingMissionsCount />}
          </Link>
        ))}
      </div>
      <AccountMenu />
    </nav>
  );
}

function UnreadCount(): ReactElement | null {
  const unread = useApi(api.inbox.list, { limit: 1 }, { refetchInterval: INBOX_POLL_MS }).data?.unread;
  return <Count count={unread} of="unread" />;
}

/** Shared, since a phone's drawer is a second sidebar that joins the first one's socket. */
const needsYou = createStore(0);

function NeedsYouCount(): ReactElement {
  useSignal('/board', (message) => message && needsYou.set((JSON.parse(message) as BoardNews).needsYou));
  return <Count count={useStore(needsYou)} of="waiting for you" />;
}

/** It also keeps every list of missions live. */
function WaitingMissionsCount(): ReactElement {
  useSignal('/board', () => invalidate(api.missions.list));
  const waiting = useApi(api.missions.list, { needsPerson: true, limit: 100 }).data?.items;
  return <Count count={waiting?.length} of="waiting for a person" />;
}

function Count({ count, of }: { count: number | undefined; of: string }): ReactElement | null {
  if (!count) return null;
  return (
    <span className={styles.count}>
      {count > 99 ? '99+' : count}
      <VisuallyHidden> {of}</VisuallyHidden>
    </span>
  );
}

function AccountMenu(): ReactElement {
  const me = useMe();
  const theme = useThemeChoice();
  const signOut = useSignOut();
  const trigger = (
    <button type="button" className={styles.row} aria-label={`Account: ${me.name}`}>
      <Avatar person={me} size={20} />
      <span className={styles.text}>{me.name}</span>
      <ChevronsUpDown size={14} />
    </button>
  );
  return (
    <Menu trigger={trigger} side="top" align="start" className={styles.accountMenu}>
      <MenuLabel>{me.email}</MenuLabel>
      <MenuSeparator />
      {THEME_CHOICES.map(({ value, label, icon }) => (
        <MenuItem key={value} icon={icon} checked={theme === value} onSelect={() => chooseTheme(value)}>
          {label}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={BookOpen} onSelect={() => open('/docs')}>
        API reference
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={() => signOut.mutate()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
