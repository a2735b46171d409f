// What kind of engine this is, and so who a sandbox must be in it.
import { type Account, hostAccount } from '../folders.ts';
import type { Engine } from './engine.ts';

export interface EngineHost {
  /** Such as "Docker 28.2.2". */
  product: string;
  /** Whether containers share the server's kernel, and so its sockets and its native modules. */
  isLocal: boolean;
  memoryBytes: number;
  /** Which limits the engine can enforce. Without control groups, as when rootless on version 1, none. */
  limitsMemory: boolean;
  limitsProcesses: boolean;
  /** Who the agent is inside, to be the owner of its folders on the host. */
  account: Account;
  userNamespace: string;
}

interface Info {
  OperatingSystem: string;
  MemTotal: number;
  MemoryLimit: boolean;
  PidsLimit: boolean;
  SecurityOptions: string[] | null;
}

interface Version {
  Version: string;
  Components?: { Name: string }[];
}

export async function describeEngine(engine: Engine): Promise<EngineHost> {
  const [info, version] = await Promise.all([
    engine.json<Info>('GET /info'),
    engine.json<Version>('GET /version'),
  ]);
  const isPodman = version.Components?.some(({ Name }) => Name.includes('Podman')) ?? false;
  const has = (option: string): boolean => info.SecurityOptions?.includes(`name=${option}`) ?? false;
  const isLocal = process.platform === 'linux' && !info.OperatingSystem.includes('Docker Desktop');
  // A rootless engine's root is the server's user. Podman can keep that user's own id instead.
  const isOwnRoot = isLocal && has('rootless') && !isPodman;
  const remapped = has('userns') ? 'host' : '';
  return {
    product: `${isPodman ? 'Podman' : 'Docker'} ${version.Version}`,
    isLocal,
    memoryBytes: info.MemTotal,
    limitsMemory: info.MemoryLimit,
    limitsProcesses: info.PidsLimit,
    account: isOwnRoot ? { uid: 0, gid: 0 } : hostAccount(),
    userNamespace: isPodman && has('rootless') ? 'keep-id' : remapped,
  };
}
