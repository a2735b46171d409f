// What the operator decides about sandboxes' pods, in a PodTemplate: image, processor, placement and volume.
import { isAbsolute, relative } from 'node:path';
import type { V1Container, V1PodSpec, V1PodTemplate, V1VolumeMount } from '@kubernetes/client-node';
import { Outage } from '../../platform/index.ts';
import type { Cluster } from './cluster.ts';

/** Of the pod template, and of the network policy that closes every sandbox off. */
const NAME = 'aether-sandbox';

export interface Template {
  labels: Record<string, string>;
  annotations: Record<string, string>;
  spec: V1PodSpec;
  container: V1Container;
  /** Where the servers have the shared volume. A pod gets only its own folders of it. */
  data: V1VolumeMount;
}

/** Refuses a namespace in which sandboxes would have no files, or an open network. */
export async function readTemplate(cluster: Cluster, dataDir: string): Promise<Template> {
  const [found, policy] = await Promise.all([
    cluster.json<V1PodTemplate>(`GET podtemplates/${NAME}`),
    cluster.json(`GET networkpolicies/${NAME}`, { group: 'networking' }),
    // There is no such pod. This throws only if the server may not reach any.
    cluster.json(`GET pods/${NAME}/portforward`),
  ]);
  const lacking = (what: string): Outage =>
    new Outage(`The namespace ${cluster.namespace} has no ${what} named ${NAME}.`, {
      remedy: "Apply Aether's deploy/kubernetes/sandboxes.yaml there.",
    });
  const { metadata, spec } = found?.template ?? {};
  const container = spec?.containers[0];
  if (!spec || !container) throw lacking('pod template');
  if (!policy) throw lacking('network policy');
  const data = container.volumeMounts?.find(({ mountPath }) => isInside(mountPath, dataDir));
  const volume = spec.volumes?.find(({ name }) => name === data?.name);
  if (!data || volume?.emptyDir) {
    throw new Outage(`The pod template ${NAME} mounts no shared volume that holds ${dataDir}.`, {
      remedy: 'Mount the shared volume in it at the path where the servers have it.',
    });
  }
  return { labels: metadata?.labels ?? {}, annotations: metadata?.annotations ?? {}, spec, container, data };
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split('/')[0] !== '..' && !isAbsolute(way);
}
