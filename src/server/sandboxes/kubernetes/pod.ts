// The pod that a sandbox is: the operator's template, with all that makes it safe laid over it.
import { join, relative } from 'node:path';
import type { V1Container, V1Pod, V1VolumeMount } from '@kubernetes/client-node';
import { AetherError } from '../../../common/errors.ts';
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { type Account, type Binding, ENVIRONMENT, HOSTNAME } from '../folders.ts';
import { ENTRY_POINT, supervisorCommand } from '../in-container.ts';
import { DEFAULT_SETTINGS, type SandboxSpec } from '../runtime.ts';
import type { Template } from './template.ts';

export const CONTAINER = 'sandbox';

/** The network policies select by this. */
const NETWORK_LABEL = 'aether/network';
const NETWORKS = { proxy: 'public', runtime: 'open', off: 'off' };
const DEFAULT_MEMORY = '4Gi';

/** A pod has no init of its own. A shell that waits reaps orphans too, and this one ends when it is told to. */
const INIT = ['/bin/sh', '-c', `trap 'exit 143' TERM; "$@" & wait $!`, 'init'];

export interface PodParts {
  name: string;
  labels: Record<string, string>;
  spec: SandboxSpec;
  image: string;
  account: Account;
  bindings: Binding[];
}

function networkOf({ outbound, settings = DEFAULT_SETTINGS }: SandboxSpec): string {
  if (!outbound) return NETWORKS.off;
  if (settings.network === 'allowlist') throw noAllowlists();
  return NETWORKS[settings.network];
}

export function noAllowlists(): AetherError {
  return new AetherError('conflict', 'On Kubernetes, a sandbox cannot be held to a list of host names.', {
    remedy: "Choose another network in the workspace's settings.",
  });
}

export function podOf(template: Template, parts: PodParts): V1Pod {
  const { name, labels, spec, account, bindings } = parts;
  const hasHome = bindings.some(({ target }) => target === INSIDE.home);
  const inMemory = { shm: '/dev/shm', ...(!hasHome && { home: INSIDE.home }) };
  const scratch = Object.entries(inMemory).map(([kind, mountPath]) => ({
    name: `aether-${kind}`,
    mountPath,
  }));
  return {
    metadata: {
      name,
      labels: { ...template.labels, ...labels, [NETWORK_LABEL]: networkOf(spec) },
      annotations: template.annotations,
    },
    spec: {
      ...template.spec,
      hostname: HOSTNAME,
      restartPolicy: 'Never',
      // With 0, a pod is forgotten before its processes have ended.
      terminationGracePeriodSeconds: 1,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      hostNetwork: false,
      hostPID: false,
      hostIPC: false,
      shareProcessNamespace: false,
      securityContext: {
        seccompProfile: { type: 'RuntimeDefault' },
        ...template.spec.securityContext,
        runAsNonRoot: true,
        runAsUser: account.uid,
        runAsGroup: account.gid,
      },
      volumes: [
        ...(template.spec.volumes ?? []),
        ...scratch.map((mount) => ({ name: mount.name, emptyDir: { medium: 'Memory' } })),
      ],
      containers: [containerOf(template, parts, scratch), ...template.spec.containers.slice(1)],
    },
  };
}

function containerOf(template: Template, parts: PodParts, scratch: V1VolumeMount[]): V1Container {
  const { container, data } = template;
  const { spec, image, bindings } = parts;
  const { limits, requests } = container.resources ?? {};
  const memoryMb = spec.settings?.memoryMb;
  const own = Object.entries(ENVIRONMENT).map(([name, value]) => ({ name, value }));
  const tmp = bindings.filter(({ target }) => target === INSIDE.tmp);
  const mountOf = ({ kind, source, target }: Binding): V1VolumeMount => ({
    name: data.name,
    subPath: join(data.subPath ?? '', relative(data.mountPath, source)),
    mountPath: target,
    readOnly: kind === 'read',
  });
  return {
    ...container,
    name: CONTAINER,
    image,
    workingDir: '/',
    // Kubernetes reads $(NAME) in a command as a variable, and $$ as $.
    command: [...INIT, ...ENTRY_POINT, ...supervisorCommand(spec, ['--pod'])].map((word) =>
      word.split('$').join('$$'),
    ),
    args: [],
    env: [...(container.env ?? []), ...own],
    resources: {
      requests,
      limits: { memory: DEFAULT_MEMORY, ...limits, ...(memoryMb && { memory: `${memoryMb}Mi` }) },
    },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    volumeMounts: [
      ...(container.volumeMounts ?? []).filter(({ name }) => name !== data.name),
      ...[...bindings, ...tmp.map((binding) => ({ ...binding, target: '/var/tmp' }))].map(mountOf),
      ...scratch,
    ],
  };
}
