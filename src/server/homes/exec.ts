// `aether terminal exec`: one command in the caller's environment, with its three streams and its exit status.
import { finished } from 'node:stream/promises';
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { type Conduit, MAX_CONDUIT_FRAME_BYTES } from '../../common/supervisor/conduit.ts';
import type { Caller, Channel } from '../platform/index.ts';
import { conduitSession } from '../sandboxes/index.ts';
import type { Environments } from './environments.ts';
import type { Parts } from './parts.ts';

const request = z.object({ command: z.array(z.string().regex(/^[^\0]*$/)).min(1) });

export function execChannel({ platform, gate }: Parts, environments: Environments): Channel {
  async function execute(
    caller: Caller,
    said: unknown,
    conduit: Conduit,
    signal: AbortSignal,
  ): Promise<void> {
    const { data: command } = request.safeParse(said);
    if (!command) throw new AetherError('invalid_input', 'The first message must name a command.');
    // Arguments often hold secrets, so the entry has none.
    await platform.store.transact((tx) =>
      gate.audit(tx, { actor: caller, operation: 'env.exec', outcome: 'done' }),
    );
    const { stdio, stderr, exited } = await (await environments.open(caller)).exec(command, signal);
    conduit.data.pipe(stdio).pipe(conduit.data);
    stderr.pipe(conduit.errors);
    const sent = [conduit.data, conduit.errors].map((lane) => finished(lane, { readable: false }));
    const [exitCode] = await Promise.all([exited, ...sent]);
    conduit.send({ exitCode });
  }

  return {
    path: '/environment/exec',
    type: 'folder',
    maxFrameBytes: 2 * MAX_CONDUIT_FRAME_BYTES,
    open(connection) {
      const leaving = new AbortController();
      return conduitSession(connection, leaving, async ({ conduit, messages }) => {
        const { value: first } = await messages.next();
        const unexpected = messages.next().then(() => {
          throw new AetherError('invalid_input', 'A socket runs one command.');
        });
        await Promise.race([execute(connection.caller, first, conduit, leaving.signal), unexpected]);
      });
    },
  };
}
