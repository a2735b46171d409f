import { Link } from '@tanstack/react-router';
import { Compass } from 'lucide-react';
import type { ReactElement } from 'react';
import { useMe } from '../api/index.ts';
import { useAssistantsAvailable } from '../assistant/index.ts';
import { AssistantList, Models, Usage } from '../assistants/index.ts';
import { GitHubSettings } from '../github/settings.tsx';
import { McpSettings } from '../mcp/index.ts';
import { EmptyState, Page, TabLinks } from '../ui/index.ts';
import { Audit } from './audit.tsx';
import { Groups } from './groups.tsx';
import { Members } from './members.tsx';
import { Org } from './org.tsx';
import { Profile } from './profile.tsx';
import { Tokens } from './tokens.tsx';

const TABS = [
  { href: '/settings', label: 'Profile', Body: Profile },
  { href: '/settings/tokens', label: 'Tokens', Body: Tokens },
  { href: '/settings/github', label: 'GitHub', Body: GitHubSettings },
  { href: '/settings/mcp', label: 'MCP', Body: McpSettings },
  { href: '/settings/members', label: 'Members', Body: Members },
  { href: '/settings/groups', label: 'Groups', Body: Groups },
  { href: '/settings/assistants', label: 'Assistants', Body: AssistantList, needsModel: true },
  { href: '/settings/models', label: 'Models', Body: Models, adminOnly: true },
  { href: '/settings/usage', label: 'Usage', Body: Usage, adminOnly: true, needsModel: true },
  { href: '/settings/org', label: 'Org', Body: Org, adminOnly: true },
  { href: '/settings/audit', label: 'Audit', Body: Audit, adminOnly: true },
];

/** On a phone the tabs are wider than the screen. */
function reveal(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

export function SettingsPage({ id }: { id?: string }): ReactElement {
  const { role } = useMe();
  const tabs = TABS.filter(({ adminOnly }) => !adminOnly || role === 'admin');
  const hasModel = useAssistantsAvailable();
  const current = tabs.find(({ href }) => href === (id ? `/settings/${id}` : '/settings'));
  return (
    <Page title="Settings" layout="narrow">
      <TabLinks label="Settings">
        {tabs
          .filter((tab) => hasModel || !tab.needsModel || tab === current)
          .map(({ href, label }) => (
            <Link
              key={href}
              to={href}
              activeOptions={{ exact: true }}
              ref={href === current?.href ? reveal : undefined}
            >
              {label}
            </Link>
          ))}
      </TabLinks>
      {current ? (
        <current.Body />
      ) : (
        <EmptyState
          icon={Compass}
          title="These settings are not available to you"
          description="Choose one of the tabs above, or ask an admin."
        />
      )}
    </Page>
  );
}
