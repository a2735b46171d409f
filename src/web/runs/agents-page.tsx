import { Bot, Play, Plus, SquarePen } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import type { Agent } from '../../common/operations/runs.ts';
import { RUN_MODES } from '../../common/runs/states.ts';
import { api, usePagedApi } from '../api/index.ts';
import { OWNER_COLUMN, ResourceMenuItems, ResourceTable } from '../shell/index.ts';
import { Button, type Column, EmptyState, Item, MenuItem, MenuSeparator, Page } from '../ui/index.ts';
import { editAgent } from './agent-dialog.tsx';
import styles from './agents.module.css';
import { joinCommand } from './command-line.ts';
import { launchRun } from './launch-dialog.tsx';
import { MODE_VIEWS } from './modes.ts';

const COLUMNS: Column<Agent>[] = [
  { header: 'Name', width: 300, cell: (agent) => <AgentName agent={agent} /> },
  { header: 'Commands', secondary: true, cell: (agent) => <Commands agent={agent} /> },
  OWNER_COLUMN,
];

export function AgentsPage(): ReactElement {
  const agents = usePagedApi(api.agents.list, {});
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => editAgent()}>
      New agent
    </Button>
  );
  return (
    <Page title="Agents" actions={create}>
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
  return <Item leading={<Bot />} title={title} description={agent.description} />;
}

function Commands({ agent }: { agent: Agent }): ReactElement {
  return (
    <dl className={styles.commands}>
      {RUN_MODES.filter((mode) => agent[mode]).map((mode) => {
        const line = joinCommand(agent[mode] ?? []);
        return (
          <Fragment key={mode}>
            <dt>{MODE_VIEWS[mode].label}</dt>
            <dd title={line}>
              <code>{line}</code>
            </dd>
          </Fragment>
        );
      })}
    </dl>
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
      {agent.actions.includes('edit') && (
        <MenuItem icon={SquarePen} onSelect={() => editAgent(agent)}>
          Edit…
        </MenuItem>
      )}
      <MenuSeparator />
      <ResourceMenuItems resource={agent} />
    </>
  );
}
