import { AetherError } from '../../common/errors.ts';
import { LocalRuntime } from './local-runtime.ts';
import { readOnlySystems } from './systems.ts';

function turnedOff(): AetherError {
  return new AetherError('unavailable', 'Runs and environments are turned off on this server.', {
    remedy: 'Whoever runs it can change AETHER_RUNTIME.',
  });
}

/** For servers on several machines that have no cluster to share. */
export class NoRuntime extends LocalRuntime {
  readonly systems = readOnlySystems(turnedOff());

  async check(): Promise<void> {
    throw turnedOff();
  }

  async start(): Promise<void> {
    throw turnedOff();
  }

  async connect(): Promise<null> {
    return null;
  }

  async stop(): Promise<void> {}

  async complaint(): Promise<string> {
    return '';
  }
}
