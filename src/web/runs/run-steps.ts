import type { RunSummary } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';

export interface Step {
  label: string;
  status: 'waiting' | 'active' | 'working' | 'done' | 'failed' | 'stopped';
}

/** The three things that every run goes through, and how far this one is. */
export function stepsOf(run: RunSummary): Step[] {
  return [sandboxStep(run), agentStep(run), publishStep(run)];
}

function sandboxStep({ state, startedAt }: RunSummary): Step {
  if (startedAt) return { label: 'Sandbox started', status: 'done' };
  if (state === 'queued') return { label: 'Waiting for its turn', status: 'active' };
  if (isLive(state)) return { label: 'Starting the sandbox', status: 'active' };
  return { label: 'The run did not start', status: state === 'failed' ? 'failed' : 'stopped' };
}

function agentStep({ state, startedAt, ending, exitCode }: RunSummary): Step {
  if (!startedAt) return { label: 'Run the agent', status: 'waiting' };
  if (exitCode === 0) return { label: 'Agent finished', status: 'done' };
  if (exitCode !== null) return { label: `Agent exited with code ${exitCode}`, status: 'failed' };
  if (isLive(state) && !ending) return { label: 'Agent at work', status: 'working' };
  return { label: 'Agent stopped', status: ending || state === 'completed' ? 'done' : 'stopped' };
}

function publishStep({ commit, ending, unpublished }: RunSummary): Step {
  if (ending) return { label: 'Publishing the branch', status: 'active' };
  if (unpublished) return { label: 'Publishing failed', status: 'failed' };
  if (commit) return { label: 'Branch published', status: 'done' };
  return { label: 'Publish the branch', status: 'waiting' };
}
