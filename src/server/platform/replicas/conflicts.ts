// Which servers cannot work side by side.
import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { AetherError } from '../../../common/errors.ts';
import type { Config } from '../config.ts';
import { type Seat, textIn } from './seat.ts';

export interface Machine {
  name: string;
  /** The same in all containers of a host. */
  kernel: string;
  /** The same for those who see the same processes. */
  processes: string;
}

/** What a server tells the others of itself. */
export interface Profile {
  machine: Machine;
  directoryId: string;
  dataDir: string;
  seat: number;
  hasBus: boolean;
  storage: Config['storageBackend'];
  runtime: string | null;
}

export function thisMachine(): Machine {
  const namespace = '/proc/self/ns/pid';
  return {
    name: hostname(),
    kernel: textIn('/proc/sys/kernel/random/boot_id') ?? hostname(),
    processes: existsSync(namespace) ? readlinkSync(namespace) : '',
  };
}

export function profileOf(config: Config, seat: Seat, machine: Machine): Profile {
  return {
    machine,
    directoryId: seat.directoryId,
    dataDir: realpathSync(config.dataDir),
    seat: seat.number,
    hasBus: config.redisUrl !== undefined,
    storage: config.storageBackend,
    runtime: config.runtime ?? null,
  };
}

/** Whether `other` has certainly ended: this kernel has given its seat to `own`. */
export function isPredecessor(own: Profile, other: Profile): boolean {
  return (
    hasSameSeat(own, other) && own.dataDir === other.dataDir && own.machine.kernel === other.machine.kernel
  );
}

function hasSameSeat(own: Profile, other: Profile): boolean {
  return own.directoryId === other.directoryId && own.seat === other.seat;
}

/** Why `own` cannot start while `other` runs, if it cannot. */
export function conflictBetween(own: Profile, other: Profile, isOnSameBus: boolean): AetherError | undefined {
  const refusal = (fault: string, remedy: string): AetherError =>
    new AetherError('bad_config', `Another server uses this store, on ${other.machine.name}, ${fault}.`, {
      remedy,
    });
  const sharesDirectory = own.directoryId === other.directoryId;
  if (!own.hasBus || !other.hasBus) {
    const which = own.hasBus ? 'it' : 'this one';
    return refusal(`and ${which} has no shared bus`, 'Give every server the same AETHER_REDIS_URL.');
  }
  if (!isOnSameBus) return refusal('with a different Redis', 'Give every server the same AETHER_REDIS_URL.');
  if (own.storage !== other.storage || (own.storage === 'local' && !sharesDirectory)) {
    return refusal(
      'and the two would not see the same results and uploads',
      'Give every server AETHER_STORAGE_BACKEND=s3 and the same bucket, or the same data directory.',
    );
  }
  if (!sharesDirectory) return undefined;
  if (own.dataDir !== other.dataDir) {
    return refusal(
      `and has this data directory, or a copy of it, at ${other.dataDir}`,
      'Mount the one volume at the same path on every server.',
    );
  }
  if (hasSameSeat(own, other)) {
    return refusal(
      'and its file locks in the data directory do not hold here',
      'Mount the one volume on every server, with locking: NFS 4 without `nolock` or `local_lock`, say.',
    );
  }
  if (own.runtime !== other.runtime)
    return refusal('with a different sandbox runtime', 'Give every server the same AETHER_RUNTIME.');
  if (!reachesSandboxesOf(own, other)) {
    return refusal(
      'and sandboxes of bubblewrap or Docker cannot be reached from another machine',
      'Give every server AETHER_RUNTIME=kubernetes, or AETHER_RUNTIME=off to do without runs.',
    );
  }
  return undefined;
}

function reachesSandboxesOf({ runtime, machine }: Profile, other: Profile): boolean {
  if (runtime === 'kubernetes' || runtime === 'off') return true;
  if (machine.kernel !== other.machine.kernel) return false;
  return runtime === 'docker' || machine.processes === other.machine.processes;
}
