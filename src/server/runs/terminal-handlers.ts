// A run's extra shells and pasted images. Both live in its sandbox alone, so they outlast the server.

import { AetherError } from '../../common/errors.ts';
import { DONE } from '../../common/operations/fields.ts';
import { terminalOperations } from '../../common/operations/terminals.ts';
import { MAX_SHELLS } from '../../common/runs/terminal-socket.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { type Call, type Handler, implement, may, type Need } from '../platform/index.ts';
import { pasteImage, Supervisor } from '../sandboxes/index.ts';
import { within } from './deadlines.ts';
import { refuseIfPaused, withSandbox } from './live-sandbox.ts';
import type { Parts } from './parts.ts';
import { nextStep, readRun } from './records.ts';
import { refuseIfCheck } from './roles.ts';

const { terminals } = terminalOperations;
const ANSWER_MS = 30_000;

const maySteer = ({ id }: { id: string }): Need => may('steer', 'run', id);

export function noSuchShell(): AetherError {
  return new AetherError('not_found', 'The run has no such shell.', { remedy: 'It may have been closed.' });
}

export function terminalHandlers(parts: Parts): Handler[] {
  const announce = ({ input, transact }: Call<{ id: string }>): Promise<void> =>
    transact((tx) => parts.resources.signal(tx, input.id));

  return [
    implement(terminals.listShells, {
      effect: 'read',
      needs: maySteer,
      async run(call) {
        const run = await readRun(parts.platform.store.db, call.input.id);
        const numbers = nextStep(run) === 'attend' ? await ask(parts, call, 'shells', {}) : [];
        return { items: numbers.map((shell) => ({ shell })) };
      },
    }),

    implement(terminals.openShell, {
      effect: 'write',
      needs: maySteer,
      async run(call) {
        const shell = await ask(parts, call, 'openShell', {});
        if (shell === null) {
          throw new AetherError('conflict', `A run can have ${MAX_SHELLS} shells at once.`, {
            remedy: 'Close one first.',
          });
        }
        await announce(call);
        return { shell };
      },
    }),

    implement(terminals.closeShell, {
      effect: 'write',
      needs: maySteer,
      async run(call) {
        if (!(await ask(parts, call, 'closeShell', { shell: call.input.shell }))) throw noSuchShell();
        await announce(call);
        return DONE;
      },
    }),

    implement(terminals.uploadImage, {
      effect: 'write',
      needs: maySteer,
      run: (call) => pasteImage(call, (image) => ask(parts, call, 'image', image)),
    }),
  ];
}

/** Waits for a sandbox that is still starting. */
function ask<Type extends keyof Answers>(
  parts: Parts,
  { input: { id }, signal }: Call<{ id: string }>,
  type: Type,
  request: Requests[Type],
): Promise<Answers[Type]> {
  return within(ANSWER_MS, signal, async (limit) => {
    const run = await withSandbox(parts, id, limit);
    if (type !== 'shells') refuseIfCheck(run);
    if (type === 'openShell') refuseIfPaused(run);
    return new Supervisor(parts.runtime, id).ask(type, request, limit);
  });
}
