import { Readable } from 'node:stream';
import type { OutputOf } from '../../common/operations/contract.ts';
import { operations } from '../../common/operations/index.ts';
import { mayCreateIn } from '../access/index.ts';
import { type Call, implement, type Module, type Platform, type Registry } from '../platform/index.ts';
import type { Repositories } from '../repositories/index.ts';
import { sampleDashboard } from './dashboard.ts';
import { SAMPLE_CELLS } from './notebook.ts';
import { CAP_QUESTION, samplePlan, sampleTasks } from './plan.ts';
import { salesCsv } from './sales.ts';
import { AGENT_SCRIPT, SHOP_FILES } from './shop.ts';

interface Parts {
  platform: Platform;
  registry: Registry;
  repositories: Repositories;
}

type Sample = OutputOf<typeof operations.samples.create>;

export function createSamples(parts: Parts): Module {
  const handler = implement(operations.samples.create, {
    effect: 'write',
    needs: (_, caller) => mayCreateIn({}, caller),
    async run(outer) {
      // A page that is closed halfway should not leave half a sample.
      const call = { ...outer, signal: new AbortController().signal };
      const made: string[] = [];
      return addSample(parts, call, made).catch(async (error: unknown) => {
        for (const id of made) await discard(parts, call, id);
        throw error;
      });
    },
  });
  return { handlers: [handler] };
}

/** Built from the operations that a member would use, so it is theirs, private, and like anything else that they make. */
async function addSample({ registry, repositories }: Parts, call: Call, made: string[]): Promise<Sample> {
  const { folders, notebooks, tables, dashboards, documents, agents } = operations;
  const suffix = await freeSuffix(registry, call);

  const folder = await registry.callWithin(call, folders.create, { name: `Sample${suffix}` });
  made.push(folder.id);
  call.audit({ targetId: folder.id });
  const notebook = await registry.callWithin(call, notebooks.create, {
    name: `Sales${suffix}`,
    folderId: folder.id,
    cells: SAMPLE_CELLS,
  });
  const orders = await registry.callWithin(
    call,
    tables.upload,
    { name: 'orders.csv', parentId: notebook.id },
    Readable.from(Buffer.from(salesCsv())),
  );
  await registry.callWithin(call, notebooks.run, { id: notebook.id });
  const dashboard = await registry.callWithin(call, dashboards.create, {
    name: `Shop overview${suffix}`,
    folderId: folder.id,
    ...sampleDashboard({ orders: orders.id }),
  });
  await registry.callWithin(call, dashboards.publish, { id: dashboard.id });

  const workspace = await repositories.createFromFiles(call, {
    name: `sample-shop${suffix.replace(' ', '-')}`,
    message: 'Add the checkout',
    files: SHOP_FILES,
  });
  made.push(workspace.id);
  const agent = await registry.callWithin(call, agents.create, {
    name: `Scripted agent${suffix}`,
    description:
      'Scripted: a fixed shell script in the sample shop, with no model. It knows the tasks of the sample plan, and otherwise caps the discount.',
    interactive: ['sh', AGENT_SCRIPT, 'interactive', '{task}'],
    headless: ['sh', AGENT_SCRIPT, 'headless', '{task}'],
  });
  made.push(agent.id);

  const links = { notebookId: notebook.id, workspaceId: workspace.id };
  const plan = await registry.callWithin(call, documents.create, {
    name: `Discount plan${suffix}`,
    folderId: folder.id,
    markdown: samplePlan(links),
  });
  const sample = {
    id: folder.id,
    ...links,
    dashboardId: dashboard.id,
    documentId: plan.id,
    agentId: agent.id,
  };
  return { ...sample, missionId: await addMission(registry, call, sample) };
}

/** Pins a result in the plan, leaves a question open in it, and drafts the tasks that follow from both. */
async function addMission(
  registry: Registry,
  call: Call,
  sample: Omit<Sample, 'missionId'>,
): Promise<string> {
  const { blocks, evidence, questions, missions } = operations;
  const { documentId: id, notebookId, workspaceId, agentId } = sample;
  const blockWith = async (words: string): Promise<string> => {
    const { items } = await registry.callWithin(call, blocks.list, { id });
    return items.find(({ markdown }) => markdown.includes(words))?.id as string;
  };
  const pinned = await registry.callWithin(call, evidence.pin, {
    id,
    notebookId,
    cellId: 'monthly',
    after: await blockWith('Since July'),
  });
  const question = await registry.callWithin(call, questions.ask, {
    id,
    prompt: CAP_QUESTION,
    context: 'Some orders now get 45% off.',
    options: ['25%', '30%', '35%'],
    after: await blockWith('up to a cap.'),
  });
  const tasks = sampleTasks({
    cap: await Promise.all([pinned.id, question.id, 'Checkout stops'].map(blockWith)),
    receipt: [await blockWith('The receipt shows')],
  });
  const graph = { documentId: id, workspaceId, agentId, tasks, verify: 'node --test' };
  return (await registry.callWithin(call, missions.create, graph)).id;
}

/** Names work as ids on the command line, so a second sample gets names of its own. */
async function freeSuffix(registry: Registry, call: Call): Promise<string> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? 'sample-shop' : `sample-shop-${count}`;
    const { items } = await registry.callWithin(call, operations.resources.list, {
      types: ['workspace'],
      name,
    });
    if (items.length === 0) return count === 1 ? '' : ` ${count}`;
  }
}

async function discard({ registry, platform }: Parts, call: Call, id: string): Promise<void> {
  await registry
    .callWithin(call, operations.resources.trash, { id })
    .then(() => registry.callWithin(call, operations.resources.purge, { id }))
    .catch((err: unknown) => platform.log.warn({ err, id }, 'could not remove part of an unfinished sample'));
}
