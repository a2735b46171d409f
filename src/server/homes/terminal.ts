import { AetherError, hasCode } from '../../common/errors.ts';
import { MAX_INPUT_BYTES } from '../../common/runs/terminal-socket.ts';
import type { Channel, Connection } from '../platform/index.ts';
import { TerminalRelay } from '../sandboxes/index.ts';
import type { Environments } from './environments.ts';
import type { Parts } from './parts.ts';
import { announce, inTurn } from './records.ts';

export function noSuchShell(): AetherError {
  return new AetherError('not_found', 'Your environment has no such shell.', {
    remedy: 'It may have been closed, or the environment stopped.',
  });
}

/** Its address names nobody, so there is no way to ask for another member's. */
export function terminalChannel(parts: Parts, environments: Environments): Channel {
  async function show({ caller, query }: Connection, relay: TerminalRelay): Promise<void> {
    const shell = Number(query.get('shell'));
    const homeId = await environments.homeIdOf(caller);
    const supervisor = await environments.ifRunning(homeId);
    if (!supervisor || !(await supervisor.ask('shells', {}, relay.signal)).includes(shell))
      throw noSuchShell();
    try {
      relay.send({ type: 'exit', exitCode: await relay.show(supervisor, shell) });
    } catch (error) {
      if (relay.signal.aborted) return;
      const isRunning = await inTurn(parts, homeId, () => environments.ifRunning(homeId));
      if (isRunning || !hasCode(error, 'unavailable')) throw error;
      relay.send({ type: 'exit', exitCode: null });
    }
    await parts.platform.store.transact((tx) => announce(parts, tx, homeId));
  }

  return {
    path: '/environment/terminal',
    type: 'folder',
    maxFrameBytes: MAX_INPUT_BYTES,
    open(connection) {
      const relay = new TerminalRelay(connection, () => true);
      show(connection, relay).then(
        () => connection.close(),
        (error: unknown) => connection.close(error),
      );
      return relay;
    },
  };
}
