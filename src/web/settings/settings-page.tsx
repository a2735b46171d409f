import { Link, useNavigate } from '@tanstack/react-router';
import { Compass } from 'lucide-react';
import { type ComponentType, Fragment, type ReactElement } from 'react';
import { useMe } from '../api/index.ts';
import { useAssistantsAvailable } from '../assistant/index.ts';
import { AssistantList, Models, Usage } from '../assistants/index.ts';
import { NotificationSettings } from '../delivery/index.ts';
import { GitHubSettings } from '../github/settings.tsx';
import { LinkSettings } from '../links/link-settings.tsx';
import { McpSettings } from '../mcp/index.ts';
import { SshSettings } from '../ssh/index.ts';
import { OrgProviders, SharedProviders } from '../sso/index.ts';
import { EmptyState, Page, reveal, Select } from '../ui/index.ts';
import { WarehouseSettings } from '../warehouses/settings.tsx';
import { Audit } from './audit.tsx';
import { Disk } from './disk.tsx';
import { Groups } from './groups.tsx';
import { Members } from './members.tsx';
import { Org } from './org.tsx';
import { PlatformOrgs } from './platform-orgs.tsx';
import { PlatformServer } from './platform-server.tsx';
import { PlatformUsers } from './platform-users.tsx';
import { Profile } from './profile.tsx';
import { Security } from './security.tsx';
import styles from './settings-page.module.css';
import { Tokens } from './tokens.tsx';

interface Topic {
  href: string;
  label: string;
  Body: ComponentType;
  adminOnly?: boolean;
  needsModel?: boolean;
}

const OWN: Topic[] = [
  { href: '/settings', label: 'Profile', Body: Profile },
  { href: '/settings/notifications', label: 'Notifications', Body: NotificationSettings },
  { href: '/settings/security', label: 'Security', Body: Security },
  { href: '/settings/tokens', label: 'Tokens', Body: Tokens },
  { href: '/settings/github', label: 'GitHub', Body: GitHubSettings },
  { href: '/settings/ssh', label: 'SSH', Body: SshSettings },
  { href: '/settings/mcp', label: 'MCP', Body: McpSettings },
];

const OF_ORG: Topic[] = [
  { href: '/settings/members', label: 'Members', Body: Members },
  { href: '/settings/groups', label: 'Groups', Body: Groups },
  { href: '/settings/warehouses', label: 'Warehouses', Body: WarehouseSettings },
  { href: '/settings/assistants', label: 'Assistants', Body: AssistantList, needsModel: true },
  { href: '/settings/models', label: 'Models', Body: Models, adminOnly: true },
  { href: '/settings/usage', label: 'Usage', Body: Usage, adminOnly: true, needsModel: true },
  { href: '/settings/org', label: 'Org', Body: Org, adminOnly: true },
  { href: '/settings/sso', label: 'Single sign-on', Body: OrgProviders, adminOnly: true },
  { href: '/settings/links', label: 'Public links', Body: LinkSettings, adminOnly: true },
  { href: '/settings/disk', label: 'Disk', Body: Disk, adminOnly: true },
  { href: '/settings/audit', label: 'Audit', Body: Audit, adminOnly: true },
];

const OF_PLATFORM: Topic[] = [
  { href: '/settings/all-orgs', label: 'All orgs', Body: PlatformOrgs },
  { href: '/settings/all-users', label: 'All users', Body: PlatformUsers },
  { href: '/settings/server', label: 'Server', Body: PlatformServer },
  { href: '/settings/shared-sso', label: 'Shared sign-on', Body: SharedProviders },
];

export function SettingsPage({ id }: { id?: string }): ReactElement {
  const me = useMe();
  const hasModel = useAssistantsAvailable();
  const groups = [
    { heading: 'You', topics: OWN },
    { heading: me.org.name, topics: OF_ORG.filter(({ adminOnly }) => !adminOnly || me.role === 'admin') },
    ...(me.platformAdmin ? [{ heading: 'Platform', topics: OF_PLATFORM }] : []),
  ];
  const path = id ? `/settings/${id}` : '/settings';
  const current = groups.flatMap(({ topics }) => topics).find(({ href }) => href === path);
  const offered = groups.map(({ heading, topics }) => ({
    heading,
    topics: topics.filter((topic) => hasModel || !topic.needsModel || topic === current),
  }));
  const linkTo = ({ href, label }: Topic): ReactElement => (
    <Link
      key={href}
      to={href}
      activeOptions={{ exact: true, includeSearch: false }}
      ref={href === path ? reveal : undefined}
    >
      {label}
    </Link>
  );
  return (
    <Page title="Settings">
      <div className={styles.settings}>
        <nav aria-label="Settings" className={styles.topics}>
          {offered.map(({ heading, topics }) => (
            <Fragment key={topics[0]?.href}>
              <p>{heading}</p>
              {topics.map(linkTo)}
            </Fragment>
          ))}
        </nav>
        <TopicSelect groups={offered} current={current} />
        <div className={styles.topic}>
          {current ? (
            <current.Body />
          ) : (
            <EmptyState
              icon={Compass}
              title="These settings are not available to you"
              description="Choose others from the list, or ask an admin."
            />
          )}
        </div>
      </div>
    </Page>
  );
}

interface TopicSelectProps {
  groups: { heading: string; topics: Topic[] }[];
  current: Topic | undefined;
}

/** Stands in for the list of links on a narrow screen. */
function TopicSelect({ groups, current }: TopicSelectProps): ReactElement {
  const navigate = useNavigate();
  return (
    <div className={styles.chooser}>
      <Select
        aria-label="Settings page"
        value={current?.href ?? ''}
        onChange={({ target }) => navigate({ to: target.value })}
      >
        {!current && <option value="">Choose…</option>}
        {groups.map(({ heading, topics }) => (
          <optgroup key={topics[0]?.href} label={heading}>
            {topics.map(({ href, label }) => (
              <option key={href} value={href}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
    </div>
  );
}
