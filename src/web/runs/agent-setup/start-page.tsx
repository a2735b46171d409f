import { Link } from '@tanstack/react-router';
import { Play, Plus } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { PROFILES } from '../../../common/agents/profiles.ts';
import type { Readiness } from '../../../common/operations/agent-setup.ts';
import { api, useApi, useMe } from '../../api/index.ts';
import { addWorkspace } from '../../repositories/add-dialog.tsx';
import { hrefOf } from '../../shell/index.ts';
import { Button, List, ListRow, Loaded, Page } from '../../ui/index.ts';
import { launchRun, useLaunchableWorkspaces } from '../launch-dialog.tsx';
import styles from './agent-setup.module.css';
import { ReadinessBadges, setupHref, useReadiness } from './readiness.tsx';
import { STARTING } from './start-reminder.tsx';
import { Step, Steps } from './steps.tsx';

const FIRST_TASK = 'Read this repository, and write a short guide for a new contributor in ONBOARDING.md.';

/** Each step is done if what it makes exists, so the way can be left anywhere, and finished from the command line. */
export function StartPage(): ReactElement {
  const me = useMe();
  const workspace = useLaunchableWorkspaces().data?.[0];
  const check = useReadiness();
  const agents = check.data?.items.filter(({ name, profile }) => name === profile) ?? [];
  const agent = agents.find(isReady) ?? agents.find(({ installed }) => installed);
  const runs = useApi(api.runs.list, { limit: 500 }).data?.items;
  const run = runs?.findLast(({ owner }) => owner.id === me.id);
  useEffect(() => {
    if (run) localStorage.removeItem(STARTING);
    else if (runs) localStorage.setItem(STARTING, me.id);
  }, [run, runs, me.id]);

  return (
    <Page title="Get started" layout="narrow">
      <Steps label="The way to a first run">
        <Step
          title="Add a repository"
          isDone={workspace !== undefined}
          description={
            workspace
              ? `You can launch runs in ${workspace.name}.`
              : 'Aether keeps a copy as a workspace. Each run gets its own branch there.'
          }
        >
          {!workspace && <AddRepository />}
        </Step>
        <Step
          title="Set up an agent"
          isDone={agents.some(isReady)}
          description="Install a coding agent and sign in to it, once. Or have a teammate lend you their login."
        >
          <Loaded query={check}>
            {() => <AgentChoices agents={agents.some(isReady) ? agents.filter(isReady) : agents} />}
          </Loaded>
        </Step>
        <Step
          title="Launch your first run"
          isDone={run !== undefined}
          description={
            run ? (
              <Link to={hrefOf(run)}>{run.name}</Link>
            ) : (
              'The agent works in a sandbox, and you review its changes before they are merged.'
            )
          }
        >
          {!run && workspace && agent && (
            <div className={styles.row}>
              <Button
                variant="primary"
                icon={Play}
                onClick={() => launchRun({ workspaceId: workspace.id, agentId: agent.id, task: FIRST_TASK })}
              >
                Launch a run
              </Button>
            </div>
          )}
        </Step>
      </Steps>
    </Page>
  );
}

function isReady({ installed, loginFound, lenders }: Readiness): boolean {
  return (installed && loginFound === true) || lenders.length > 0;
}

/** A workspace that is still empty is the step half done. */
function AddRepository(): ReactElement {
  const begun = useApi(api.workspaces.list, { limit: 500 }).data?.items.find(
    ({ actions, empty }) => empty && actions.includes('push'),
  );
  return (
    <div className={styles.row}>
      {begun && (
        <Button variant="primary" asChild>
          <Link to={hrefOf(begun)}>Finish {begun.name}</Link>
        </Button>
      )}
      <Button variant={begun ? undefined : 'primary'} icon={Plus} onClick={() => addWorkspace()}>
        Add a repository
      </Button>
    </div>
  );
}

function AgentChoices({ agents }: { agents: Readiness[] }): ReactElement {
  return (
    <List label="Agents">
      {agents.map(
        ({ profile, ...rest }) =>
          profile && (
            <ListRow
              key={rest.id}
              title={
                <span className={styles.row}>
                  {PROFILES[profile].label}{' '}
                  {(rest.installed || rest.lenders.length > 0) && (
                    <ReadinessBadges readiness={{ profile, ...rest }} />
                  )}
                </span>
              }
              description={PROFILES[profile].description}
              trailing={
                <Button size="sm" asChild>
                  <Link to={setupHref(profile)} aria-label={`Set up ${PROFILES[profile].label}`}>
                    Set up
                  </Link>
                </Button>
              }
            />
          ),
      )}
    </List>
  );
}
