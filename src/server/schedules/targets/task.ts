import { AetherError } from '../../../common/errors.ts';
import type { PartChange } from '../../../common/operations/versions.ts';
import type { Viewer } from '../../access/index.ts';
import { type Db, may } from '../../platform/index.ts';
import type { PinnedLaunch } from '../../runs/index.ts';
import type { Given } from '../parts.ts';
import { getSavedTask } from '../saved-tasks.ts';
import type { Target } from './target.ts';

export function taskTarget({ platform, resources, unattended }: Given): Target<PinnedLaunch> {
  async function read(db: Db, viewer: Viewer, id: string): Promise<PinnedLaunch> {
    const { workspaceId, agentId, text, base, timeLimitSeconds } = await getSavedTask(db, viewer, id);
    return unattended.pin(db, viewer, { workspaceId, agentId, task: text, base, timeLimitSeconds });
  }

  return {
    access: (id) => may('launch', 'task', id),
    needs: ({ workspaceId, agent }) => [
      { need: may('launch', 'workspace', workspaceId), of: 'the workspace' },
      { need: may('use', 'agent', agent.id), of: `the agent ${agent.name}` },
    ],
    canOnlyRead: false,
    reportsAll: false,
    present: (viewer, id) => read(platform.store.db, viewer, id),
    holding: ({ caller, transact }, id, work) =>
      transact(async (tx) => {
        await resources.lockTree(tx, caller.orgId);
        // An edit to the agent takes no lock but that on its row.
        await resources.signal(tx, (await getSavedTask(tx, caller, id)).agentId);
        return work(tx, await read(tx, caller, id));
      }),
    sources: { of: (id, { workspaceId, agent }) => [id, workspaceId, agent.id], read },
    queries: () => [],
    checkValues(_, params) {
      if (Object.keys(params).length > 0)
        throw new AetherError('invalid_input', 'params: a saved task has no parameters.');
    },
    compare: (_, before, after) => compare(before, after),
    perform: async ({ owner, revision }, { handOver }) => handOver(await unattended.plan(owner, revision)),
  };
}

function sectionsOf({ task, base, timeLimitSeconds, agent, terms }: PinnedLaunch): Record<string, string> {
  const { setupScript, image, variables, ...others } = terms;
  return {
    Task: task,
    Agent: [agent.name, JSON.stringify(agent.command), agent.profile ?? []].flat().join('\n'),
    'Starts from': base ?? '',
    'Time limit': timeLimitSeconds === null ? '' : `${timeLimitSeconds} s`,
    'Set-up script': setupScript,
    Image: image ?? '',
    Variables: variables
      .map(({ name, value, version }) => `${name}=${value ?? `(secret, version ${version?.slice(0, 6)})`}`)
      .join('\n'),
    ...Object.fromEntries(Object.entries(others).map(([name, value]) => [name, JSON.stringify(value)])),
  };
}

async function compare(before: PinnedLaunch | null, after: PinnedLaunch): Promise<PartChange[]> {
  const { changeOf, diffText } = await import('../../../common/versions.ts');
  const earlier = before ? sectionsOf(before) : {};
  return Object.entries(sectionsOf(after)).flatMap(([label, is]): PartChange[] => {
    const was = earlier[label] ?? '';
    return was === is ? [] : [{ label, change: changeOf(was, is), notes: [], lines: diffText(was, is) }];
  });
}
