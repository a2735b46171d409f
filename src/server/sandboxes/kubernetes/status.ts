// What a pod's status comes to.
import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';
import { CONTAINER } from './pod.ts';

/** The kubelet would try these for ever. A first failed pull is not among them, since a second may work. */
const HOPELESS = ['ImagePullBackOff', 'ErrImageNeverPull', 'InvalidImageName', 'CreateContainerConfigError'];

export type PodState =
  | { is: 'running' }
  | { is: 'ended'; why: string; ranOutOfMemory: boolean }
  | { is: 'waiting' | 'stuck'; why: string };

export function stateOf(pod: V1Pod | undefined): PodState {
  if (!pod) return { is: 'ended', why: 'its pod was deleted', ranOutOfMemory: false };
  const { phase, message, conditions } = pod.status ?? {};
  const { running, terminated, waiting } = containerOf(pod)?.state ?? {};
  if (terminated || phase === 'Failed' || phase === 'Succeeded') {
    const why = message ?? terminated?.message ?? '';
    return { is: 'ended', why, ranOutOfMemory: terminated?.reason === 'OOMKilled' };
  }
  if (running) return { is: 'running' };
  if (waiting && HOPELESS.includes(waiting.reason ?? '')) return { is: 'stuck', why: waiting.message ?? '' };
  const unplaced = conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  if (unplaced) return { is: 'waiting', why: `Waiting for a node: ${unplaced.message}` };
  return { is: 'waiting', why: waiting?.message ?? '' };
}

function containerOf(pod: V1Pod): V1ContainerStatus | undefined {
  return pod.status?.containerStatuses?.find(({ name }) => name === CONTAINER);
}
