// No input names a member: each operation is about the caller's own environment, in admin mode too.
import { AetherError } from '../../common/errors.ts';
import { type Environment, environmentOperations } from '../../common/operations/environments.ts';
import { DONE } from '../../common/operations/fields.ts';
import { MAX_SHELLS } from '../../common/runs/terminal-socket.ts';
import { type Call, type Caller, type Handler, implement, MEMBER } from '../platform/index.ts';
import { pasteImage } from '../sandboxes/index.ts';
import { answerLimit, type Environments } from './environments.ts';
import type { Parts } from './parts.ts';
import { announce, readEnvironment } from './records.ts';
import { describeSystem, refuseIfReadOnly, resetSystem, saveSystem } from './saving.ts';
import { noSuchShell } from './terminal.ts';

const { env } = environmentOperations;

export function environmentHandlers(parts: Parts, environments: Environments): Handler[] {
  async function tell({ transact, caller }: Call): Promise<void> {
    const homeId = await environments.homeIdOf(caller);
    await transact((tx) => announce(parts, tx, homeId));
  }

  async function describe(caller: Caller): Promise<Environment> {
    const homeId = await environments.homeIdOf(caller);
    const row = await readEnvironment(parts, homeId);
    const supervisor = await environments.ifRunning(homeId);
    const unlessRunning = row?.state === 'starting' ? 'starting' : 'stopped';
    return {
      ...(await describeSystem(parts, row)),
      state: supervisor ? 'running' : unlessRunning,
      detail: row?.state === 'starting' ? row.detail : null,
      shells: (await supervisor?.ask('shells', {}, answerLimit())) ?? [],
    };
  }

  return [
    implement(env.get, { effect: 'read', needs: () => MEMBER, run: ({ caller }) => describe(caller) }),

    implement(env.stop, {
      effect: 'write',
      needs: () => MEMBER,
      async run(call) {
        await environments.stop(await environments.homeIdOf(call.caller));
        await tell(call);
        return DONE;
      },
    }),

    implement(env.save, {
      effect: 'write',
      needs: () => MEMBER,
      async run(call) {
        await refuseIfReadOnly(parts);
        await environments.open(call.caller);
        await saveSystem(parts, await environments.homeIdOf(call.caller));
        await tell(call);
        return describe(call.caller);
      },
    }),

    implement(env.reset, {
      effect: 'destroy',
      needs: () => MEMBER,
      async run(call) {
        await resetSystem(parts, await environments.homeIdOf(call.caller));
        await tell(call);
        return describe(call.caller);
      },
    }),

    implement(env.openShell, {
      effect: 'write',
      needs: () => MEMBER,
      async run(call) {
        const shell = await (await environments.open(call.caller)).ask(
          'openShell',
          call.input,
          answerLimit(),
        );
        if (shell === null) {
          throw new AetherError('conflict', `Your environment can have ${MAX_SHELLS} shells at once.`, {
            remedy: 'End one first: on the Environment page, or with `aether env close-shell NUMBER`.',
          });
        }
        await tell(call);
        return { shell };
      },
    }),

    implement(env.closeShell, {
      effect: 'write',
      needs: () => MEMBER,
      async run(call) {
        const supervisor = await environments.ifRunning(await environments.homeIdOf(call.caller));
        if (!(await supervisor?.ask('closeShell', call.input, answerLimit()))) throw noSuchShell();
        await tell(call);
        return DONE;
      },
    }),

    implement(env.uploadImage, {
      effect: 'write',
      needs: () => MEMBER,
      run: (call) =>
        pasteImage(call, async (image) =>
          (await environments.open(call.caller)).ask('image', image, answerLimit()),
        ),
    }),
  ];
}
