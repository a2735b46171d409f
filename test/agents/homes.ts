import { ended, launchScript, logsOf } from '../runs/launching.ts';
import type { Person } from '../support/people.ts';

/** Runs a script in a member's home, as their agent might, and gives what it printed. */
export async function inHome(person: Person, workspaceId: string, script: string) {
  const run = await ended(person, await launchScript(person, workspaceId, `set -e; cd; ${script}`));
  const logs = await logsOf(person, run);
  if (run.state !== 'completed') throw new Error(`${run.problem?.message} ${logs}`);
  return logs.trim();
}

export async function readinessOf(person: Person, name: string, workspaceId?: string) {
  return (await person.api.agents.check({ workspaceId })).items.find((agent) => agent.name === name);
}
