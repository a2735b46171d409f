import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useApi } from '../api/index.ts';
import { Button, Callout, Dialog, Loaded, openDialog } from '../ui/index.ts';
import { editAgent } from './agent-dialog.tsx';
import {
  ALL,
  LAST_LAUNCH,
  type LaunchDraft,
  LaunchForm,
  type LaunchProps,
  TITLE,
  UNSENT_TASK,
} from './launch-form.tsx';

export function launchRun(draft: LaunchDraft = {}, timeLimitSeconds?: number | null): void {
  const last = JSON.parse(localStorage.getItem(LAST_LAUNCH) ?? '{}') as LaunchDraft;
  const task = sessionStorage.getItem(UNSENT_TASK) ?? '';
  openDialog((close) => (
    <LaunchDialog
      initial={{ ...last, task, ...draft }}
      timeLimit={timeLimitSeconds ? `${timeLimitSeconds}s` : ''}
      onClose={close}
    />
  ));
}

export function useLaunchableWorkspaces(): {
  data: Workspace[] | undefined;
  error: unknown;
  refetch(): unknown;
} {
  const { data, error, refetch } = useApi(api.workspaces.list, ALL);
  return {
    data: data?.items.filter((item) => item.actions.includes('launch') && !item.empty),
    error,
    refetch,
  };
}

function LaunchDialog(props: LaunchProps): ReactElement {
  const workspaces = useLaunchableWorkspaces();
  const agents = useApi(api.agents.list, ALL);
  const usable = agents.data?.items.filter((agent) => agent.actions.includes('use'));
  if (workspaces.data?.length && usable?.length) {
    return <LaunchForm {...props} workspaces={workspaces.data} agents={usable} />;
  }
  const toWorkspaces = (
    <Button size="sm" asChild onClick={props.onClose}>
      <Link to="/workspaces">Workspaces</Link>
    </Button>
  );
  const newAgent = (
    <Button size="sm" onClick={() => editAgent()}>
      New agent
    </Button>
  );
  return (
    <Dialog title={TITLE} onClose={props.onClose}>
      <Loaded query={workspaces}>
        {({ length }) =>
          length === 0 && (
            <Callout title="A run needs a workspace" action={toWorkspaces}>
              Add a repository, or ask to collaborate on one.
            </Callout>
          )
        }
      </Loaded>
      <Loaded query={agents}>
        {() =>
          usable?.length === 0 && (
            <Callout title="A run needs an agent" action={newAgent}>
              Define a coding program by its command line.
            </Callout>
          )
        }
      </Loaded>
    </Dialog>
  );
}
