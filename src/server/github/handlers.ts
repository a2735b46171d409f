import { AetherError, messageOf } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import { gitIdentityOf, setGitIdentity } from '../access/index.ts';
import {
  type Call,
  type Caller,
  type Handler,
  implement,
  MEMBER,
  may,
  type Need,
} from '../platform/index.ts';
import { ownAccount, readAccount, showStatus } from './accounts.ts';
import type { Connecting } from './connecting.ts';
import { askAsPublisher, refresh } from './following.ts';
import { openHome } from './home.ts';
import type { Parts } from './parts.ts';
import { importRepository, listRepositories } from './picking.ts';
import { publish } from './publishing.ts';
import { readPull, showPublication } from './pull-records.ts';
import { findWork } from './work.ts';

const { github } = operations;

/** The account is the member's alone, so nothing that acts for them gets to use it. */
function inPerson(_: unknown, { via }: Caller): Need {
  if (!via) return MEMBER;
  throw new AetherError('forbidden', 'Only you can use your GitHub account, not an assistant or an app.');
}

export function accountHandlers(parts: Parts, connecting: Connecting): Handler[] {
  const { platform, repositories } = parts;
  const { db } = platform.store;
  return [
    implement(github.status, {
      effect: 'read',
      needs: inPerson,
      run: ({ caller }) => showStatus(parts, caller),
    }),
    implement(github.connect, {
      effect: 'write',
      needs: inPerson,
      run: (call) => connecting.connect(call).then(() => showStatus(parts, call.caller)),
    }),
    implement(github.disconnect, {
      effect: 'destroy',
      needs: inPerson,
      run: (call) => connecting.disconnect(call).then(() => showStatus(parts, call.caller)),
    }),
    implement(github.identity, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ caller }) => gitIdentityOf(db, caller),
    }),
    implement(github.setIdentity, {
      effect: 'write',
      needs: inPerson,
      run: (call) => changeIdentity(parts, call).then(() => gitIdentityOf(db, call.caller)),
    }),
    implement(github.repositories, {
      effect: 'read',
      needs: inPerson,
      run: (call) => listRepositories(parts, call),
    }),
    implement(github.import, {
      effect: 'write',
      needs: inPerson,
      run: async (call) => repositories.show(db, call.caller, await importRepository(parts, call)),
    }),
  ];
}

async function changeIdentity(
  parts: Parts,
  { input, caller, signal, transact, audit }: Call<{ name?: string | undefined; email?: string | undefined }>,
): Promise<void> {
  const present = await gitIdentityOf(parts.platform.store.db, caller);
  const identity = { name: input.name ?? present.name, email: input.email ?? present.email };
  audit(identity);
  await transact((tx) => setGitIdentity(tx, caller, identity));
  if (!(await readAccount(parts, caller))) return;
  try {
    await (await openHome(parts, caller, signal)).setIdentity(identity);
  } catch (cause) {
    const message = `That is saved for your runs, but your environment's git was not told. ${messageOf(cause)}`;
    throw new AetherError('conflict', message, {
      remedy: 'Save it again once your environment works.',
      cause,
    });
  }
}

export function pullHandlers(parts: Parts): Handler[] {
  const { db } = parts.platform.store;

  /** What a mission has changed shows only to those who may view its workspace. */
  async function needs(id: string, action: 'view' | 'push'): Promise<Need[]> {
    const work = await findWork(db, id);
    const own = may('view', work?.type ?? 'run', id);
    const isEnough = !work?.workspaceId || (work.type === 'run' && action === 'view');
    return isEnough ? [own] : [own, may(action, 'workspace', work.workspaceId as string)];
  }

  return [
    implement(github.pullRequest, {
      effect: 'read',
      needs: ({ id }) => needs(id, 'view'),
      run: ({ input }) => showPublication(parts, input.id),
    }),
    implement(github.publish, {
      effect: 'write',
      needs: async (input, caller) => [inPerson(input, caller), ...(await needs(input.id, 'push'))],
      async run(call) {
        await publish(parts, call);
        const row = await readPull(db, call.input.id);
        if (row) await askAsPublisher(parts, row, call.signal);
        return showPublication(parts, call.input.id);
      },
    }),
    implement(github.refresh, {
      effect: 'write',
      needs: async (input, caller) => [inPerson(input, caller), ...(await needs(input.id, 'view'))],
      async run({ input, caller, signal }) {
        const row = await readPull(db, input.id);
        if (!row)
          throw new AetherError('conflict', 'It has no pull request.', { remedy: 'Publish it first.' });
        await refresh(parts, (await ownAccount(parts, caller, signal)).api, row);
        return showPublication(parts, input.id);
      },
    }),
  ];
}
