// The few calls that Aether makes to a cluster's API, all in one namespace. The client library finds the address
// and the credentials. Its own calls have no time limit, and its sockets no backpressure, so they are not used.

import type { IncomingMessage } from 'node:http';
import { Agent, type RequestOptions, request } from 'node:https';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { WebSocket } from 'ws';
import { AetherError, hasCode, messageOf } from '../../../common/errors.ts';
import { POD_PORT } from '../../../common/supervisor/layout.ts';
import { Outage } from '../../platform/index.ts';
import { FORWARDING_PROTOCOL, streamOver } from './forwarding.ts';

const PATIENCE_MS = 30_000;
const MAX_FRAME_BYTES = 2 ** 20;

const GROUP_PATHS = { core: 'api/v1', networking: 'apis/networking.k8s.io/v1' };

export interface ClusterCall {
  group?: keyof typeof GROUP_PATHS;
  query?: Record<string, string>;
  body?: object;
}

export class Cluster {
  readonly namespace: string;
  readonly #config = new KubeConfig();
  readonly #server: string;
  readonly #agent = new Agent({ keepAlive: true, timeout: PATIENCE_MS });

  /** Without a file, the server must itself be in a pod. */
  constructor(kubeconfig: string | undefined) {
    if (!kubeconfig && !process.env.KUBERNETES_SERVICE_HOST)
      throw unconfigured('this server is not in a pod');
    try {
      if (kubeconfig) this.#config.loadFromFile(kubeconfig);
      else this.#config.loadFromCluster();
    } catch (cause) {
      // A parser's message quotes the file, which holds credentials.
      const why = (cause as NodeJS.ErrnoException).code ?? 'it is not a kubeconfig';
      throw unconfigured(`${kubeconfig} cannot be read (${why})`);
    }
    const server = this.#config.getCurrentCluster()?.server;
    if (!server) throw unconfigured(`${kubeconfig} has no current context`);
    this.#server = server.replace(/\/$/, '');
    this.namespace = this.#config.getContextObject(this.#config.currentContext)?.namespace ?? 'default';
  }

  /** `route` is a method and a path in the namespace, such as `GET pods/name`. */
  async text(route: string, call: ClusterCall = {}): Promise<string> {
    const [method, path = ''] = route.split(' ');
    const { status, said } = await this.#reaching(async (options) => {
      const sent = request(this.#urlOf(path, call), { ...options, method, agent: this.#agent });
      sent.setHeader('content-type', 'application/json').end(call.body && JSON.stringify(call.body));
      sent.setTimeout(PATIENCE_MS, () => sent.destroy(new Error('it took too long')));
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        sent.on('response', resolve).on('error', reject),
      );
      const said = await text(response);
      const isStatus =
        (response.statusCode ?? 0) >= 400 && response.headers['content-type']?.includes('json');
      return { status: response.statusCode ?? 0, said: isStatus ? String(JSON.parse(said).message) : said };
    });
    if (status >= 400) throw refusal(status, said);
    return said;
  }

  /** Undefined if there is no such object. */
  async json<Answer>(route: string, call?: ClusterCall): Promise<Answer | undefined> {
    try {
      return JSON.parse(await this.text(route, call));
    } catch (error) {
      if (hasCode(error, 'not_found') && !route.startsWith('POST')) return undefined;
      throw error;
    }
  }

  /** Gives the stream to a pod's supervisor, or why there is none. */
  connect(pod: string): Promise<Duplex | string> {
    const url = this.#urlOf(`pods/${pod}/portforward`, { query: { ports: String(POD_PORT) } });
    const limits = { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false };
    return this.#reaching((options) =>
      streamOver(new WebSocket(url, FORWARDING_PROTOCOL, { ...(options as object), ...limits })),
    );
  }

  #urlOf(path: string, { group = 'core', query }: ClusterCall): string {
    return `${this.#server}/${GROUP_PATHS[group]}/namespaces/${this.namespace}/${path}?${new URLSearchParams(query)}`;
  }

  /** Credentials are read for each call, since a pod's token is replaced as it ages. */
  async #reaching<Answer>(ask: (options: RequestOptions) => Promise<Answer>): Promise<Answer> {
    try {
      const options: RequestOptions = {};
      await this.#config.applyToHTTPSOptions(options);
      return await ask(options);
    } catch (cause) {
      throw new Outage(`Kubernetes does not answer at ${this.#server}: ${messageOf(cause)}.`, {
        cause,
        remedy: 'Try again shortly. If this lasts, run `aether doctor` where the server runs.',
      });
    }
  }
}

function unconfigured(why: string): AetherError {
  return new AetherError('unavailable', `Kubernetes cannot be reached, since ${why}.`, {
    remedy: "Name a kubeconfig in AETHER_KUBECONFIG, whose context has the sandboxes' namespace.",
  });
}

function refusal(status: number, said: string): AetherError {
  const message = `Kubernetes refused: ${said.trim().replace(/\.$/, '')}.`;
  if (status === 404) return new AetherError('not_found', message);
  if (status >= 500 || status === 429 || said.includes('exceeded quota')) return new Outage(message);
  return new AetherError('conflict', message, {
    remedy: "Ask whoever runs the cluster to compare the namespace with Aether's deploy/kubernetes.",
  });
}
