import { useNavigate } from '@tanstack/react-router';
import { type KeyboardEvent, type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { newId } from '../../common/ids.ts';
import type { Agent } from '../../common/operations/agents.ts';
import type { RunLimits } from '../../common/operations/run-settings.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { formatDollars, formatSeconds, parseSeconds } from '../../common/runs/amounts.ts';
import type { RunMode } from '../../common/runs/states.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import {
  Callout,
  Choice,
  Field,
  FormDialog,
  Kbd,
  namedOptions,
  plainOptions,
  Textarea,
} from '../ui/index.ts';
import { OWN_ACCOUNT, useLaunchChoices } from './agent-setup/launch-choices.ts';
import { MissingAgents } from './agent-setup/missing-agents.tsx';
import { STARTING } from './agent-setup/start-reminder.tsx';
import styles from './launch-dialog.module.css';
import { MODE_VIEWS } from './modes.ts';
import { TimeLimitField } from './time-limit-field.tsx';

export interface LaunchDraft {
  workspaceId?: string;
  agentId?: string;
  accountId?: string;
  mode?: RunMode;
  base?: string;
  task?: string;
}

export const TITLE = 'Launch a run';

export const LAST_LAUNCH = 'aether.lastLaunch';

/** Closing the dialog by accident must not lose a long task. */
export const UNSENT_TASK = 'aether.unsentTask';

export const ALL = { limit: 500 };

export interface LaunchProps {
  initial: LaunchDraft;
  timeLimit: string;
  onClose(): void;
}

function chosen<Item extends { id: string }>(items: Item[], id: string | undefined): Item {
  return items.find((item) => item.id === id) ?? (items[0] as Item);
}

function submitOnModEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
}

export function LaunchForm(props: LaunchProps & { workspaces: Workspace[]; agents: Agent[] }): ReactElement {
  const { workspaces, agents, onClose } = props;
  const navigate = useNavigate();
  const [draft, setDraft] = useState(props.initial);
  const [timeLimit, setTimeLimit] = useState(props.timeLimit);
  const change = (fields: LaunchDraft): void => {
    if (fields.task !== undefined) sessionStorage.setItem(UNSENT_TASK, fields.task);
    setDraft({ ...draft, ...fields });
  };
  // Sending the same form again, after an answer was lost, must not start a second run.
  const keyed = useMemo(() => ({ base: draft.base, idempotencyKey: newId() }), [draft]);
  const [offersAll, setOffersAll] = useState(false);

  const workspace = chosen(workspaces, draft.workspaceId);
  const { offers, isChecking, missing, lacksAgent } = useLaunchChoices(agents, {
    workspaceId: workspace.id,
    wantedId: draft.agentId,
    offersAll,
  });
  const agent = offers.find(({ id }) => id === draft.agentId) ?? offers[0];
  const account = agent && chosen(agent.accounts, draft.accountId);
  const modes = account?.modes ?? [];
  const lenderId = account?.id === OWN_ACCOUNT ? undefined : account?.id;
  const mode = modes.find((offered) => offered === draft.mode) ?? modes[0] ?? 'interactive';
  const choices = { workspaceId: workspace.id, agentId: agent?.id ?? '', mode };
  const task = draft.task ?? '';
  const awaitsLogin = isChecking && (draft.accountId ?? OWN_ACCOUNT) !== OWN_ACCOUNT;
  const isComplete = task.trim() !== '' && agent !== undefined && !awaitsLogin;
  const timeLimitSeconds = parseSeconds(timeLimit) ?? undefined;

  const limits = useApi(api.limits.get, { id: workspace.id }, { watch: workspace.id }).data;
  const launch = useAction(api.runs.create, {
    inlineError: true,
    onSuccess(run) {
      localStorage.setItem(LAST_LAUNCH, JSON.stringify({ ...choices, accountId: account?.id }));
      localStorage.removeItem(STARTING);
      sessionStorage.removeItem(UNSENT_TASK);
      return navigate({ to: hrefOf(run) });
    },
  });
  return (
    <FormDialog
      title={TITLE}
      submitLabel="Launch"
      onClose={onClose}
      onSubmit={() =>
        isComplete &&
        !launch.isPending &&
        launch.mutate({ ...keyed, ...choices, lenderId, task, timeLimitSeconds })
      }
      disabled={!isComplete}
      pending={launch.isPending}
      error={launch.error}
      footer={
        <span className={styles.shortcut}>
          <Kbd keys="Mod+Enter" /> to launch
        </span>
      }
    >
      <Field label="Task">
        <Textarea
          autoFocus
          rows={6}
          placeholder="What should the agent do? The first line names the run."
          value={task}
          onChange={(event) => change({ task: event.target.value })}
          onKeyDown={submitOnModEnter}
        />
      </Field>
      <div className={styles.choices}>
        <Choice
          label="Workspace"
          options={namedOptions(workspaces)}
          value={workspace.id}
          onChange={(workspaceId) => change({ workspaceId, base: undefined })}
        />
        <BaseChoice workspace={workspace} value={draft.base} onChange={(base) => change({ base })} />
        <Choice
          label="Agent"
          hint={isChecking ? 'Looking for installed agents…' : undefined}
          options={namedOptions(offers)}
          value={agent?.id ?? ''}
          onChange={(agentId) => change({ agentId, accountId: undefined })}
        />
        <Choice
          label="Mode"
          hint={MODE_VIEWS[mode].description}
          options={modes.map((each) => [each, MODE_VIEWS[each].label])}
          value={mode}
          onChange={(next) => change({ mode: next })}
        />
        {agent?.accounts.some(({ id }) => id !== OWN_ACCOUNT) && (
          <Choice
            label="Login"
            options={namedOptions(agent.accounts)}
            value={account?.id ?? ''}
            onChange={(accountId) => change({ accountId })}
          />
        )}
        <TimeLimitField
          text={timeLimit}
          placeholder={limits?.timeLimitSeconds ? formatSeconds(limits.timeLimitSeconds) : 'No limit'}
          onChange={setTimeLimit}
        />
      </div>
      <MissingAgents
        {...{ missing, lacksAgent, onClose }}
        wantedId={draft.agentId}
        onOfferAll={() => setOffersAll(true)}
      />
      {limits && <LimitsNote limits={limits} />}
    </FormDialog>
  );
}

function LimitsNote({ limits }: { limits: RunLimits }): ReactNode {
  const { budgetState, spent, budget, maxRuns, working, queued } = limits;
  if (budgetState !== 'open') {
    const title = `The workspace's budget is ${budgetState === 'spent' ? 'spent' : 'nearly spent'}.`;
    return (
      <Callout tone="warning" title={title}>
        Runs have cost {formatDollars(spent)} of {formatDollars(budget ?? 0)}.
      </Callout>
    );
  }
  if (maxRuns === null || working < maxRuns) return null;
  return (
    <Callout>The workspace is at its limit of runs. This one will be number {queued + 1} in line.</Callout>
  );
}

interface BaseChoiceProps {
  workspace: Workspace;
  value: string | undefined;
  onChange(branch: string): void;
}

function BaseChoice({ workspace, value = workspace.baseBranch, onChange }: BaseChoiceProps): ReactElement {
  const branches = useApi(api.workspaces.branches, { id: workspace.id, ...ALL });
  const names = new Set([...(branches.data?.items.map((branch) => branch.name) ?? []), value]);
  return <Choice label="Start from" options={plainOptions(names)} value={value} onChange={onChange} />;
}
