// What the engine is asked to make.
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { type Binding, ENVIRONMENT, HOSTNAME } from '../folders.ts';
import { ENTRY_POINT, supervisorCommand } from '../in-container.ts';
import type { Terms } from '../local-runtime.ts';
import type { SandboxSpec } from '../runtime.ts';
import type { EngineHost } from './host.ts';

const NETWORK_MODES = { proxy: 'none', off: 'none', runtime: 'bridge' };
/** Browsers need more than the engine's 64 MiB. It counts as memory only when it is used. */
const SHARED_MEMORY_BYTES = 2 ** 30;

export interface Container {
  spec: SandboxSpec;
  image: string;
  labels: Record<string, string>;
  bindings: Binding[];
  /** In a virtual machine, the volume that holds the proxy's socket. */
  gateVolume: string | undefined;
  terms: Terms;
}

export function containerConfig(container: Container, host: EngineHost): object {
  const { spec, image, labels, bindings, terms } = container;
  const memory = terms.memoryMb * 2 ** 20;
  const watching = host.limitsMemory ? [] : [`--memory-mb=${terms.memoryMb}`];
  const hasHome = bindings.some(({ target }) => target === INSIDE.home);
  const inMemory = [...(hasHome ? [] : [INSIDE.home]), ...(spec.system ? ['/run'] : [])];
  return {
    Image: image,
    Labels: labels,
    Hostname: HOSTNAME,
    User: `${host.account.uid}:${host.account.gid}`,
    Env: Object.entries(ENVIRONMENT).map(([name, value]) => `${name}=${value}`),
    WorkingDir: '/',
    Entrypoint: ENTRY_POINT,
    Cmd: supervisorCommand(spec, ['--listen', ...watching]),
    Healthcheck: { Test: ['NONE'] },
    // The container has its loopback all the same, and starts much sooner.
    NetworkDisabled: terms.network !== 'runtime',
    HostConfig: {
      Init: true,
      ReadonlyRootfs: spec.system !== 'writable',
      CapDrop: ['ALL'],
      // SELinux would otherwise need the mounted folders relabelled, for one container at a time.
      SecurityOpt: ['no-new-privileges', 'label=disable'],
      UsernsMode: host.userNamespace,
      NetworkMode: NETWORK_MODES[terms.network],
      ...(host.limitsMemory && { Memory: memory, MemorySwap: memory }),
      ...(host.limitsProcesses && { PidsLimit: terms.processes }),
      ShmSize: SHARED_MEMORY_BYTES,
      LogConfig: { Type: 'json-file', Config: { 'max-size': '1m' } },
      Tmpfs: Object.fromEntries(inMemory.map((path) => [path, 'mode=1777'])),
      Mounts: mountsOf(container),
    },
  };
}

function mountsOf({ bindings, gateVolume }: Container): object[] {
  const tmp = bindings.filter(({ target }) => target === INSIDE.tmp);
  const binds = [...bindings, ...tmp.map((binding) => ({ ...binding, target: '/var/tmp' }))].map(
    ({ kind, source, target }) => ({
      Type: 'bind',
      Source: source,
      Target: target,
      ReadOnly: kind === 'read',
    }),
  );
  if (!gateVolume) return binds;
  // An empty volume would otherwise be filled from the workspace's image.
  const gate = {
    Type: 'volume',
    Source: gateVolume,
    Target: INSIDE.proxy,
    ReadOnly: true,
    VolumeOptions: { NoCopy: true },
  };
  return [...binds, gate];
}
