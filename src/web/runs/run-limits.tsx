import { type ReactElement, useState } from 'react';
import type { RunLimits } from '../../common/operations/run-settings.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { formatDollars, formatSeconds, parseSeconds } from '../../common/runs/amounts.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { askToConfirm, Badge, Button, Field, Input, Loaded, Muted, Section, toast } from '../ui/index.ts';
import styles from './run-settings.module.css';
import { TimeLimitField } from './time-limit-field.tsx';

type Limit = 'maxRuns' | 'budget' | 'warnPercent';

export function RunLimitsSection({ workspace }: { workspace: Workspace }): ReactElement {
  const limits = useApi(api.limits.get, { id: workspace.id }, { watch: workspace.id });
  return (
    <Section
      title="Limits"
      description="Runs past the limit wait their turn. Once the budget is spent none starts, and those at work go on."
    >
      <Loaded query={limits}>{(loaded) => <LimitsForm workspace={workspace} limits={loaded} />}</Loaded>
    </Section>
  );
}

interface LimitsProps {
  workspace: Workspace;
  limits: RunLimits;
}

function LimitsForm({ workspace, limits }: LimitsProps): ReactElement {
  const [drafts, setDrafts] = useState<Partial<Record<Limit | 'timeLimitSeconds', string>>>({});
  const save = useAction(api.limits.set, {
    onSuccess() {
      setDrafts({});
      toast('Limits saved');
    },
  });
  const mayManage = workspace.actions.includes('manage');
  const input = (limit: Limit, range: object): ReactElement => (
    <Input
      type="number"
      placeholder="No limit"
      value={drafts[limit] ?? limits[limit] ?? ''}
      onChange={(event) => setDrafts({ ...drafts, [limit]: event.target.value })}
      {...range}
    />
  );
  const changes = Object.entries(drafts).map(([limit, text]) => [
    limit,
    text === '' ? null : (limit === 'timeLimitSeconds' ? parseSeconds : Number)(text),
  ]);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ id: workspace.id, ...Object.fromEntries(changes) });
      }}
    >
      <fieldset className={styles.form} disabled={!mayManage}>
        <div className={styles.fields}>
          <Field label="Runs at once" hint={`${limits.working} at work, ${limits.queued} queued`}>
            {input('maxRuns', { min: 1, max: 1000 })}
          </Field>
          <TimeLimitField
            text={
              drafts.timeLimitSeconds ??
              (limits.timeLimitSeconds ? formatSeconds(limits.timeLimitSeconds) : '')
            }
            placeholder="No limit"
            onChange={(timeLimitSeconds) => setDrafts({ ...drafts, timeLimitSeconds })}
          />
          <Field label="Budget in dollars">{input('budget', { min: 0, step: 0.01 })}</Field>
          <Field label="Warn at percent">
            {input('warnPercent', { min: 1, max: 100, required: true, placeholder: '' })}
          </Field>
        </div>
        <Spending workspace={workspace} limits={limits} />
        {mayManage && (
          <Button type="submit" loading={save.isPending} disabled={changes.length === 0}>
            Save limits
          </Button>
        )}
      </fieldset>
    </form>
  );
}

function Spending({ workspace, limits }: LimitsProps): ReactElement {
  const { spent, budget, budgetState, unmeteredRuns } = limits;
  const reset = useAction(api.limits.set);
  const confirmThenReset = async (): Promise<void> => {
    const question = {
      title: 'Count from zero again?',
      description: 'The whole budget is available again. Each run keeps its own cost.',
      confirmLabel: 'Reset',
    };
    if (await askToConfirm(question)) reset.mutate({ id: workspace.id, resetSpent: true });
  };
  return (
    <div className={styles.spending}>
      <span>
        {formatDollars(spent)} spent{budget !== null && ` of ${formatDollars(budget)}`}
      </span>
      {budgetState === 'warning' && <Badge tone="warning">Nearly spent</Badge>}
      {budgetState === 'spent' && <Badge tone="danger">No run starts</Badge>}
      {unmeteredRuns > 0 && (
        <Muted>
          {unmeteredRuns} unmetered {unmeteredRuns === 1 ? 'run is' : 'runs are'} not counted
        </Muted>
      )}
      {spent > 0 && workspace.actions.includes('manage') && (
        <Button size="sm" variant="ghost" onClick={confirmThenReset}>
          Reset count…
        </Button>
      )}
    </div>
  );
}
