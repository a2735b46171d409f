// What the engine is asked to make.
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { type Binding, ENVIRONMENT, HOSTNAME } from '../folders.ts';
import { NODE_OPTIONS, type Terms } from '../local-runtime.ts';
import type { EngineHost } from './host.ts';
import { LIBRARY } from './library.ts';

const START = `for program in git node; do
  command -v $program >/dev/null || { echo "it has no $program" >&2; exit 1; }
done
exec node "$@"`;

const NETWORK_MODES = { proxy: 'none', off: 'none', runtime: 'bridge' };
/** Browsers need more than the engine's 64 MiB. It counts as memory only when it is used. */
const SHARED_MEMORY_BYTES = 2 ** 30;

export interface Container {
  image: string;
  labels: Record<string, string>;
  bindings: Binding[];
  terms: Terms;
}

export function containerConfig({ image, labels, bindings, terms }: Container, host: EngineHost): object {
  const memory = terms.memoryMb * 2 ** 20;
  const watching = host.limitsMemory ? [] : [`--memory-mb=${terms.memoryMb}`];
  const tmp = bindings.filter(({ target }) => target === INSIDE.tmp);
  const mounts = [...bindings, ...tmp.map((binding) => ({ ...binding, target: '/var/tmp' }))];
  const hasHome = bindings.some(({ target }) => target === INSIDE.home);
  return {
    Image: image,
    Labels: labels,
    Hostname: HOSTNAME,
    User: `${host.account.uid}:${host.account.gid}`,
    Env: Object.entries(ENVIRONMENT).map(([name, value]) => `${name}=${value}`),
    WorkingDir: '/',
    Entrypoint: ['/bin/sh', '-c', START, 'aether'],
    Cmd: [...NODE_OPTIONS, `${LIBRARY}/start.cjs`, '--listen', ...watching],
    Healthcheck: { Test: ['NONE'] },
    // The container has its loopback all the same, and starts much sooner.
    NetworkDisabled: terms.network !== 'runtime',
    HostConfig: {
      Init: true,
      ReadonlyRootfs: true,
      CapDrop: ['ALL'],
      // SELinux would otherwise need the mounted folders relabelled, for one container at a time.
      SecurityOpt: ['no-new-privileges', 'label=disable'],
      UsernsMode: host.userNamespace,
      NetworkMode: NETWORK_MODES[terms.network],
      ...(host.limitsMemory && { Memory: memory, MemorySwap: memory }),
      ...(host.limitsProcesses && { PidsLimit: terms.processes }),
      ShmSize: SHARED_MEMORY_BYTES,
      LogConfig: { Type: 'json-file', Config: { 'max-size': '1m' } },
      Tmpfs: hasHome ? {} : { [INSIDE.home]: 'mode=1777' },
      Mounts: mounts.map(({ kind, source, target }) => ({
        Type: 'bind',
        Source: source,
        Target: target,
        ReadOnly: kind === 'read',
      })),
    },
  };
}
