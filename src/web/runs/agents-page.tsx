import { Link, useNavigate } from '@tanstack/react-router';
import { Bot, Copy, Download, Play, Plus, RotateCcw, SquarePen } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { ProfileName } from '../../common/agents/profiles.ts';
import type { Agent } from '../../common/operations/agents.ts';
import { RUN_MODES } from '../../common/runs/states.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import { OWNER_COLUMN, ResourceMenuItems, ResourceTable } from '../shell/index.ts';
import {
  askToConfirm,
  Badge,
  Button,
  type Column,
  EmptyState,
  ErrorCallout,
  Item,
  MenuItem,
  MenuSeparator,
  Page,
  Spinner,
} from '../ui/index.ts';
import { copyAgent, editAgent } from './agent-dialog.tsx';
import { LoansSection } from './agent-setup/lending.tsx';
import { ReadinessBadges, setupHref, useReadiness } from './agent-setup/readiness.tsx';
import styles from './agents.module.css';
import { joinCommand } from './command-line.ts';
import { launchRun } from './launch-dialog.tsx';
import { MODE_VIEWS } from './modes.ts';

const COLUMNS: Column<Agent>[] = [
  { header: 'Name', cell: (agent) => <AgentName agent={agent} /> },
  { header: 'For you', cell: (agent) => <Standing agent={agent} /> },
  { header: 'Modes', width: 250, secondary: true, cell: (agent) => <Modes agent={agent} /> },
  OWNER_COLUMN,
];

export function AgentsPage(): ReactElement {
  const agents = usePagedApi(api.agents.list, {});
  const { error } = useReadiness();
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => editAgent()}>
      New agent
    </Button>
  );
  return (
    <Page title="Agents" actions={create}>
      {error && <ErrorCallout error={error} />}
      <ResourceTable
        label="Agents"
        query={agents}
        columns={COLUMNS}
        menuItems={menuItemsOf}
        empty={
          <EmptyState
            icon={Bot}
            title="No agents yet"
            description="An agent is a coding program, defined by the command line that starts it in a sandbox."
          >
            {create}
          </EmptyState>
        }
      />
      <LoansSection />
    </Page>
  );
}

function AgentName({ agent }: { agent: Agent }): ReactElement {
  const title = agent.actions.includes('edit') ? (
    <button type="button" className={styles.name} onClick={() => editAgent(agent)}>
      {agent.name}
    </button>
  ) : (
    agent.name
  );
  const badge = agent.builtIn && <Badge>{agent.changed ? 'Built in, changed' : 'Built in'}</Badge>;
  const heading = (
    <span className={styles.heading}>
      {title} {badge}
    </span>
  );
  return <Item leading={<Bot />} title={heading} description={agent.description} />;
}

function Standing({ agent }: { agent: Agent }): ReactNode {
  const { data, isPending } = useReadiness();
  const readiness = data?.items.find(({ id }) => id === agent.id);
  if (!readiness) return isPending && <Spinner />;
  const { profile, installed, loginFound } = readiness;
  return (
    <div className={styles.standing}>
      <ReadinessBadges readiness={readiness} />
      {profile && !(installed && loginFound) && (
        <Button size="sm" asChild>
          <Link to={setupHref(profile)} aria-label={`Set up ${agent.name}`}>
            Set up
          </Link>
        </Button>
      )}
    </div>
  );
}

function SetupItem({ profile }: { profile: ProfileName }): ReactElement {
  const navigate = useNavigate();
  return (
    <MenuItem icon={Download} onSelect={() => navigate({ to: setupHref(profile) })}>
      Set up or update
    </MenuItem>
  );
}

function Modes({ agent }: { agent: Agent }): ReactElement {
  return (
    <div className={styles.modes}>
      {RUN_MODES.filter((mode) => agent[mode]).map((mode) => (
        <span key={mode} title={joinCommand(agent[mode] ?? [])}>
          {MODE_VIEWS[mode].label}
        </span>
      ))}
    </div>
  );
}

function ResetItem({ agent }: { agent: Agent }): ReactElement {
  const reset = useAction(api.agents.reset, { invalidates: [api.agents.list] });
  async function confirmAndReset(): Promise<void> {
    const description = 'Its commands go back to the defaults, and your changes to them are lost.';
    if (await askToConfirm({ title: `Reset ${agent.name}?`, description, confirmLabel: 'Reset' })) {
      reset.mutate({ id: agent.id });
    }
  }
  return (
    <MenuItem icon={RotateCcw} onSelect={confirmAndReset}>
      Reset to defaults…
    </MenuItem>
  );
}

function menuItemsOf(agent: Agent): ReactElement {
  return (
    <>
      {agent.actions.includes('use') && (
        <MenuItem icon={Play} onSelect={() => launchRun({ agentId: agent.id })}>
          Launch a run…
        </MenuItem>
      )}
      {agent.profile && agent.actions.includes('use') && <SetupItem profile={agent.profile} />}
      {agent.actions.includes('edit') && (
        <MenuItem icon={SquarePen} onSelect={() => editAgent(agent)}>
          Edit…
        </MenuItem>
      )}
      <MenuItem icon={Copy} onSelect={() => copyAgent(agent)}>
        Make my own…
      </MenuItem>
      {agent.changed && agent.actions.includes('edit') && <ResetItem agent={agent} />}
      <MenuSeparator />
      <ResourceMenuItems resource={agent} />
    </>
  );
}
