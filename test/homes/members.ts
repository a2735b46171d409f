import { createWorkspace, ended, launchScript, logsOf } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import type { Person } from '../support/people.ts';

/** What a script prints in a member's environment. Throws if it fails. */
export async function inEnvironment(member: Person, script: string) {
  const { code, stdout, stderr } = await aether(['terminal', 'exec', '--', 'bash', '-ec', script], {
    as: member,
  });
  if (code !== 0) throw new Error(`It exited with ${code}: ${stdout}${stderr}`);
  return stdout;
}

/** What a script prints as a run of theirs. */
export async function inRun(member: Person, script: string, workspaceId?: string) {
  const run = await launchScript(member, workspaceId ?? (await createWorkspace(member)).id, script);
  const { notices, state } = await ended(member, run);
  return { notices, state, logs: await logsOf(member, run) };
}
