import type { Run } from '../../common/operations/runs.ts';
import { describePlace, STEP_WORDS } from '../../common/runs/launch-steps.ts';
import { isLive, LAUNCH_STEPS } from '../../common/runs/states.ts';

export interface Step {
  label: string;
  detail?: string | null | undefined;
  status: 'waiting' | 'active' | 'working' | 'done' | 'failed' | 'stopped';
}

/** What the run's latest attempt goes through, and how far it is. */
export function stepsOf(run: Run): Step[] {
  return [...launchSteps(run), agentStep(run), publishStep(run)];
}

/** Runs from before steps were stored have none. */
function hasStarted({ step, attempt, startedAt }: Run): boolean {
  return step?.name === 'starting' || (attempt === 1 && startedAt !== null);
}

function launchSteps(run: Run): Step[] {
  const { state, step, queuePlace, ending } = run;
  const current = hasStarted(run) ? 'starting' : (step?.name ?? 'image');
  const steps = LAUNCH_STEPS.filter(
    (name) =>
      name === 'image' ||
      name === 'checkout' ||
      (name === 'setup' ? run.setup : name === 'fetching' && name === current),
  );
  if (queuePlace !== null) {
    const ahead = steps.map((name): Step => ({ label: STEP_WORDS[name].doing, status: 'waiting' }));
    return [{ label: describePlace(queuePlace), status: 'active' }, ...ahead];
  }
  const stoppedAs = state === 'failed' ? 'failed' : 'stopped';
  return steps.map((name) => {
    const { doing, done } = STEP_WORDS[name];
    if (LAUNCH_STEPS.indexOf(name) < LAUNCH_STEPS.indexOf(current)) return { label: done, status: 'done' };
    if (name !== current) return { label: doing, status: 'waiting' };
    return { label: doing, detail: step?.detail, status: isLive(state) && !ending ? 'active' : stoppedAs };
  });
}

function agentStep(run: Run): Step {
  const { state, ending, exitCode, paused, role } = run;
  const who = role === 'check' ? 'Command' : 'Agent';
  if (!hasStarted(run)) return { label: STEP_WORDS.starting.doing, status: 'waiting' };
  if (exitCode === 0) return { label: `${who} finished`, status: 'done' };
  if (exitCode !== null) return { label: `${who} exited with code ${exitCode}`, status: 'failed' };
  if (paused) return { label: `${who} paused`, status: 'stopped' };
  if (isLive(state) && !ending) return { label: `${who} at work`, status: 'working' };
  return { label: `${who} stopped`, status: state === 'interrupted' ? 'stopped' : 'done' };
}

function publishStep(run: Run): Step {
  if (run.ending) return { label: 'Publishing the branch', status: 'active' };
  if (run.unpublished) return { label: 'Publishing failed', status: 'failed' };
  if (run.commit && !isLive(run.state)) return { label: 'Branch published', status: 'done' };
  return { label: 'Publish the branch', status: 'waiting' };
}
