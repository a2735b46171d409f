import { operations } from '../../../src/common/operations/index.ts';
import { createWorkspace, launchScript } from '../../runs/launching.ts';
import { until } from '../../sandboxes/view.ts';
import { example } from '../example.ts';

async function asking({ admin }) {
  const { id } = await launchScript(
    admin,
    (await createWorkspace(admin)).id,
    'aether-mission ask Why --wait 0; sleep 600',
  );
  const question = await until(async () => (await admin.api.mail.list({ id })).items[0]);
  return { id, mailId: question.id };
}

export const examples = [
  example(operations.mail.list, async (world) => {
    const { id } = await asking(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(operations.mail.answer, async (world) => {
    const input = { ...(await asking(world)), text: 'Because' };
    return { input, allowed: [{ id: input.id, actions: ['view', 'steer'] }] };
  }),
];
