import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { inHome } from '../../agents/homes.ts';
import { ACP_COMMAND, acpFiles, builtIn, needing } from '../../agents/scripted.ts';
import { createWorkspace } from '../../runs/launching.ts';
import { addMember, share } from '../../support/people.ts';
import { example, type World } from '../example.ts';

const { agents, logins, runs } = operations;

async function launchAsking({ admin }: World) {
  const workspace = await createWorkspace(admin, acpFiles());
  const agent = await admin.api.agents.create({ name: `Enhanced ${newId()}`, enhanced: ACP_COMMAND });
  const run = await admin.api.runs.create({
    workspaceId: workspace.id,
    agentId: agent.id,
    task: 'Cap discounts',
  });
  return needing(admin, run, 'permission');
}

export const examples = [
  example(agents.check, async ({ admin }) => {
    const { id } = await createWorkspace(admin);
    return { input: { workspaceId: id }, allowed: [{ id, actions: ['view', 'launch'] }] };
  }),
  example(agents.install, async ({ member }) => {
    // With a program there already, npm is never started.
    const { id } = await createWorkspace(member);
    await inHome(member, id, 'mkdir -p .local/bin; touch .local/bin/pi; chmod +x .local/bin/pi');
    return { input: { profile: 'pi' }, allowed: 'member' };
  }),
  example(agents.installation, async () => ({ input: { profile: 'pi' }, allowed: 'member' })),
  example(logins.lend, async ({ admin }) => ({
    input: { profile: 'pi', memberId: admin.id },
    allowed: 'member',
  })),
  example(logins.list, async () => ({ input: {}, allowed: 'member' })),
  example(logins.revoke, async ({ admin }) => {
    const borrower = await addMember(admin, `Borrower ${newId()}`);
    const { id } = await admin.api.logins.lend({ profile: 'pi', memberId: borrower.id });
    return { input: { id }, allowed: 'owner' };
  }),
  example(agents.reset, async ({ admin }) => {
    const { id } = await builtIn(admin, 'pi');
    for (const group of (await admin.api.groups.list({})).items) await share(admin, id, group, null);
    return { input: { id }, allowed: [{ id, actions: ['view', 'edit'] }] };
  }),
  example(runs.transcript, async (world) => {
    const { id } = await launchAsking(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(runs.answer, async (world) => {
    const { id } = await launchAsking(world);
    return { input: { id, option: 'allow' }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
  example(runs.interrupt, async (world) => {
    const { id } = await launchAsking(world);
    return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
];
