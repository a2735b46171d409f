import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { CoreV1EventList, V1Pod, V1PodList } from '@kubernetes/client-node';
import { AetherError, hasCode } from '../../../common/errors.ts';
import { ID_PATTERN } from '../../../common/ids.ts';
import { MINUTE, Outage } from '../../platform/index.ts';
import { type Binding, cacheOf, hostAccount } from '../folders.ts';
import { unfit } from '../in-container.ts';
import { installLibrary, LIBRARY } from '../library.ts';
import { LocalRuntime, oneLine } from '../local-runtime.ts';
import type { SandboxSpec } from '../runtime.ts';
import { readOnlySystems } from '../systems.ts';
import type { Cluster } from './cluster.ts';
import { CONTAINER, podOf } from './pod.ts';
import { type PodState, stateOf } from './status.ts';
import { readTemplate, type Template } from './template.ts';

export interface KubernetesOptions {
  /** On the volume that servers and pods share. */
  dataDir: string;
  /** Holds the built supervisor. */
  distDir: string;
  kubeconfig: string | undefined;
}

const INSTALLATION_LABEL = 'aether/installation';
const SANDBOX_LABEL = 'aether/sandbox';

/** Time for a node to be added, and to pull a large image. */
const START_MS = 15 * MINUTE;
const SLOW_START_MS = 3000;
const END_MS = MINUTE;
/** A pod's status follows the end of its container this much later, at most. */
const STATUS_LAG_MS = 5000;
const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 2000;

/** A sandbox is a pod that mounts the sandbox's folders from the shared volume. Stopping it deletes the pod. */
export class KubernetesRuntime extends LocalRuntime {
  readonly systems = readOnlySystems(
    new AetherError('conflict', "On Kubernetes an environment's system is read-only.", {
      remedy: "Install into your home, or ask for the package to be added to the sandboxes' image.",
    }),
  );
  readonly #options: KubernetesOptions;
  #cluster: Cluster | undefined;
  #library: string | undefined;

  constructor(options: KubernetesOptions) {
    super(options.dataDir);
    this.#options = options;
  }

  async check(): Promise<void> {
    await this.templateFor(this.folders.dataDir);
  }

  async templateFor(dataDir: string): Promise<Template> {
    return readTemplate(await this.#api(), dataDir);
  }

  async start(spec: SandboxSpec): Promise<void> {
    const { id, settings } = spec;
    const [template] = await Promise.all([this.templateFor(this.folders.dataDir), this.#deletePod(id)]);
    await this.folders.clearScratch(spec);
    // Work is published from the image that it was done in, whatever the workspace names by then.
    const image =
      (settings ? settings.image : this.folders.recordOf(id)?.image) ?? template.container.image ?? '';
    this.folders.record(id, { runtime: 'kubernetes', image, cache: cacheOf(spec) });
    const labels = { [INSTALLATION_LABEL]: this.id, [SANDBOX_LABEL]: id };
    const parts = { name: this.#nameOf(id), labels, spec, image, account: hostAccount() };
    const body = podOf(template, { ...parts, bindings: this.#bindings(spec) });
    await (await this.#api()).json('POST pods', { body });
    try {
      await this.#untilListening(spec, image);
    } catch (error) {
      // A pod that is still waiting would start whenever its turn came.
      await Promise.allSettled([this.stop(id)]);
      throw error;
    }
  }

  async connect(id: string): Promise<Duplex | null> {
    const reached = await this.#reach(id);
    if (typeof reached !== 'string') return reached;
    if (await this.#within(STATUS_LAG_MS, async () => (await this.#stateOf(id)).is !== 'running'))
      return null;
    throw new AetherError('unavailable', `The sandbox's pod does not answer: ${oneLine(reached)}`);
  }

  async stop(id: string): Promise<void> {
    await this.#deletePod(id);
    this.folders.markStopped(id);
  }

  /** The sandboxes that have a pod, whether or not they have files. */
  async listContainers(): Promise<string[]> {
    const query = { labelSelector: `${INSTALLATION_LABEL}=${this.id}` };
    const pods = await (await this.#api()).json<V1PodList>('GET pods', { query });
    const ids = pods?.items.map(({ metadata }) => metadata?.labels?.[SANDBOX_LABEL] ?? '') ?? [];
    return ids.filter((id) => ID_PATTERN.test(id));
  }

  /** With no cluster to ask there is none: the failure that needs explaining is then that one. */
  async complaint(id: string): Promise<string> {
    const query = { container: CONTAINER, tailLines: '20', limitBytes: '4096' };
    try {
      return oneLine(await (await this.#api()).text(`GET pods/${this.#nameOf(id)}/log`, { query }));
    } catch (error) {
      if (hasCode(error, 'unavailable', 'conflict', 'not_found')) return '';
      throw error;
    }
  }

  override async ranOutOfMemory(id: string): Promise<boolean> {
    if (await super.ranOutOfMemory(id)) return true;
    const state = await this.#stateOf(id);
    return state.is === 'ended' && state.ranOutOfMemory;
  }

  async #api(): Promise<Cluster> {
    const { Cluster } = await import('./cluster.ts');
    this.#cluster ??= new Cluster(this.#options.kubeconfig);
    return this.#cluster;
  }

  #nameOf(id: string): string {
    return `aether-${this.id.slice(-8)}-${id}`;
  }

  async #podOf(id: string): Promise<V1Pod | undefined> {
    return (await this.#api()).json<V1Pod>(`GET pods/${this.#nameOf(id)}`);
  }

  async #stateOf(id: string): Promise<PodState> {
    return stateOf(await this.#podOf(id));
  }

  #bindings(spec: SandboxSpec): Binding[] {
    this.#library ??= installLibrary(join(this.folders.dataDir, 'kubernetes'), this.#options.distDir, true);
    // The kubelet writes /etc/hosts.
    const own = this.folders.prepare(spec, hostAccount()).filter(({ target }) => target !== '/etc/hosts');
    return [...own, { kind: 'read', source: this.#library, target: LIBRARY }];
  }

  async #reach(id: string): Promise<Duplex | string> {
    return (await this.#api()).connect(this.#nameOf(id));
  }

  async #untilListening({ id, onProgress, signal }: SandboxSpec, image: string): Promise<void> {
    const slowAt = Date.now() + SLOW_START_MS;
    let why = '';
    const isListening = async (): Promise<boolean> => {
      signal?.throwIfAborted();
      const pod = await this.#podOf(id);
      const state = stateOf(pod);
      if (state.is === 'stuck') throw notStarted(state.why);
      if (state.is === 'ended') {
        const complaint = await this.complaint(id);
        throw complaint ? unfit(image, complaint) : notStarted(state.why || 'it ended without a word');
      }
      const answer = state.is === 'running' ? await this.#reach(id) : state.why;
      if (typeof answer !== 'string') return Boolean(answer.destroy());
      const isSlow = Date.now() > slowAt;
      const news = (isSlow && (answer || (await this.#latestEvent(pod)))) || 'Starting the pod';
      if (news !== why) onProgress?.(news);
      why = news;
      return false;
    };
    if (!(await this.#within(START_MS, isListening))) throw notStarted(why);
  }

  /** Only events tell of a pull that is under way, or of a volume that cannot be mounted. */
  async #latestEvent(pod: V1Pod | undefined): Promise<string | undefined> {
    const query = { fieldSelector: `involvedObject.uid=${pod?.metadata?.uid}` };
    const events = await (await this.#api()).json<CoreV1EventList>('GET events', { query });
    return events?.items.at(-1)?.message;
  }

  /** Never by force: a pod on a node that is cut off may still be writing to the sandbox's files. */
  async #deletePod(id: string): Promise<void> {
    if (!(await (await this.#api()).json(`DELETE pods/${this.#nameOf(id)}`))) return;
    if (await this.#within(END_MS, async () => !(await this.#podOf(id)))) return;
    throw new Outage(`The pod ${this.#nameOf(id)} does not end.`, {
      remedy: 'If its node is lost, ask whoever runs the cluster to delete that node.',
    });
  }

  /** Whether `holds` came true in time. It is asked less often the longer that takes. */
  async #within(limitMs: number, holds: () => Promise<boolean>): Promise<boolean> {
    const startedAt = Date.now();
    while (!(await holds())) {
      const waitedMs = Date.now() - startedAt;
      if (waitedMs > limitMs) return false;
      await delay(Math.min(FIRST_POLL_MS + waitedMs / 20, LONGEST_POLL_MS));
    }
    return true;
  }
}

function notStarted(why: string): AetherError {
  return new AetherError('conflict', `The sandbox's pod did not start: ${oneLine(why).replace(/\.$/, '')}.`, {
    remedy: "Check the image in the workspace's settings, or ask whoever runs the cluster.",
  });
}
