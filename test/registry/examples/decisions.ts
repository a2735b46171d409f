import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { questions, decisions, evidence } = operations;

async function onDocument({ admin }, ...actions) {
  const { id } = await admin.api.documents.create({ name: 'Plan' });
  return { input: { id }, allowed: [{ id, actions: ['view', ...actions] }] };
}

async function onQuestion(world, more = {}) {
  const { input, allowed } = await onDocument(world, 'edit');
  const question = await world.admin.api.questions.ask({ ...input, prompt: 'When?' });
  return { input: { ...input, questionId: question.id, ...more }, allowed };
}

async function onAnswered(world) {
  const prepared = await onQuestion(world);
  const { decision } = await world.admin.api.questions.answer({ ...prepared.input, text: 'Now' });
  return { ...prepared, decision };
}

/** A document, and a notebook with a result, on which the caller needs these actions. */
async function withResult(world, onText, onNotebook) {
  const { api } = world.admin;
  const { input, allowed } = await onDocument(world, ...onText);
  const { id } = await api.notebooks.create({
    name: 'Figures',
    cells: [{ name: 'one', source: 'select 1' }],
  });
  await api.notebooks.run({ id });
  const notebook = onNotebook.length > 0 ? [{ id, actions: onNotebook }] : [];
  return { input: { ...input, notebookId: id, cellId: 'one' }, allowed: [...allowed, ...notebook] };
}

async function onEvidence(world, onText, onNotebook) {
  const { input, allowed } = await withResult(world, onText, onNotebook);
  const pinned = await world.admin.api.evidence.pin(input);
  await world.admin.api.notebooks.run({ id: input.notebookId });
  return { input: { id: input.id, evidenceId: pinned.id }, allowed };
}

export const examples = [
  example(questions.ask, async (world) => {
    const { input, allowed } = await onDocument(world, 'edit');
    return { input: { ...input, prompt: 'When?' }, allowed };
  }),
  example(questions.list, onDocument),
  example(questions.draft, (world) => onQuestion(world, { text: 'Soon' })),
  example(questions.answer, (world) => onQuestion(world, { text: 'Now' })),
  example(questions.withdraw, onQuestion),
  example(questions.reopen, onAnswered),
  example(decisions.list, onDocument),
  example(decisions.link, async (world) => {
    const { input, allowed, decision } = await onAnswered(world);
    return { input: { id: input.id, decisionId: decision.id, blockIds: [] }, allowed };
  }),
  example(evidence.pin, (world) => withResult(world, ['edit'], ['view', 'share'])),
  example(evidence.pinQuery, async (world) => {
    const { input, allowed } = await onDocument(world, 'edit');
    return { input: { ...input, sql: 'select 1' }, allowed };
  }),
  example(evidence.list, onDocument),
  example(evidence.pins, (world) => onEvidence(world, [], [])),
  example(evidence.compare, (world) => onEvidence(world, [], ['view'])),
  example(evidence.refresh, (world) => onEvidence(world, ['edit'], ['view', 'share'])),
];
