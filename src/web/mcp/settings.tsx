import { Link } from '@tanstack/react-router';
import { Plug, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { App } from '../../common/operations/apps.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  askToConfirm,
  type Column,
  CopyField,
  EmptyState,
  IconButton,
  Item,
  Loaded,
  RelativeTime,
  Section,
  SegmentedControl,
  Table,
} from '../ui/index.ts';
import styles from './mcp.module.css';
import { recipesFor } from './recipes.ts';
import { destinationOf, SCOPE_TEXT } from './scope-text.ts';

const COLUMNS: Column<App>[] = [
  { header: 'App', cell: ({ name }) => <Item leading={<Plug />} title={name} /> },
  { header: 'Address', width: 160, secondary: true, cell: ({ returnsTo }) => destinationOf(returnsTo) },
  {
    header: 'Access',
    width: 150,
    cell: ({ scopes }) => scopes.map((scope) => SCOPE_TEXT[scope].word).join(', '),
  },
  {
    header: 'Last used',
    width: 110,
    secondary: true,
    cell: ({ lastUsedAt }) => <RelativeTime at={lastUsedAt} />,
  },
];

export function McpSettings(): ReactElement {
  const apps = useApi(api.apps.list, {});
  return (
    <Loaded query={apps}>
      {({ items, mcpUrl, oauth }) => (
        <>
          <Connecting url={mcpUrl} oauth={oauth} />
          {(oauth || items.length > 0) && <ConnectedApps apps={items} />}
          <Section
            title="Over stdio"
            description={
              <>
                For a client that starts a program. Sign in once, then give it the command{' '}
                <code>aether mcp</code>.
              </>
            }
          >
            <CopyField label="sign-in command" value={`aether login ${new URL(mcpUrl).origin}`} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Connecting({ url, oauth }: { url: string; oauth: boolean }): ReactElement {
  const recipes = recipesFor(url, oauth);
  const [client, setClient] = useState('Claude Code');
  const recipe = recipes.find(({ label }) => label === client);
  const signingIn = oauth ? (
    'When it connects, it sends you here to choose what it may do.'
  ) : (
    <>
      Replace YOUR_TOKEN with a <Link to="/settings/tokens">personal token</Link>.
    </>
  );
  return (
    <Section
      title="Connect an MCP client"
      description="Let an agent of your own query data, edit notebooks and documents, and launch runs, as you."
    >
      <div className={styles.recipe}>
        <SegmentedControl
          label="Client"
          value={client}
          onChange={setClient}
          options={recipes.map(({ label }) => ({ value: label, label }))}
        />
        <p>
          {recipe?.where} {signingIn}
        </p>
        <CopyField label="set-up" value={recipe?.text ?? url} />
      </div>
    </Section>
  );
}

function ConnectedApps({ apps }: { apps: App[] }): ReactElement {
  return (
    <Section title="Connected apps" description="One that goes unused for 30 days has to ask again.">
      {apps.length === 0 ? (
        <EmptyState icon={Plug} title="No apps yet" description="Those that you allow are listed here." />
      ) : (
        <Table
          label="Connected apps"
          rows={apps}
          columns={COLUMNS}
          actions={(app) => <Disconnect app={app} />}
        />
      )}
    </Section>
  );
}

function Disconnect({ app }: { app: App }): ReactElement {
  const revoke = useAction(api.apps.revoke);

  async function askAndRevoke(): Promise<void> {
    const description = 'It loses its access at once, and has to ask you again.';
    if (await askToConfirm({ title: `Disconnect ${app.name}?`, description, confirmLabel: 'Disconnect' }))
      revoke.mutate({ id: app.id });
  }

  return <IconButton icon={X} label={`Disconnect ${app.name}`} onClick={askAndRevoke} />;
}
