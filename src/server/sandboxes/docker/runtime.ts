import { existsSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { AetherError, hasCode } from '../../../common/errors.ts';
import { ID_PATTERN, newId } from '../../../common/ids.ts';
import { INNER_SOCKET, INSIDE, OFFERED_SOCKET } from '../../../common/supervisor/layout.ts';
import { type Binding, cacheOf, writable } from '../folders.ts';
import { unfit } from '../in-container.ts';
import { labelOf } from '../labels.ts';
import { installLibrary, LIBRARY } from '../library.ts';
import { LocalRuntime, oneLine, type Terms, termsOf } from '../local-runtime.ts';
import { gateOf } from '../proxy.ts';
import type { SandboxSpec } from '../runtime.ts';
import { connectToOffered } from '../unix-sockets.ts';
import { Commits, SHAPE_LABEL, shapeOf } from './commits.ts';
import { type Container, containerConfig } from './container.ts';
import { Engine, unlessMissing } from './engine.ts';
import { describeEngine, type EngineHost } from './host.ts';
import { Images } from './images.ts';
import { VirtualProxies } from './virtual-proxy.ts';

export interface DockerOptions {
  dataDir: string;
  /** Holds the built supervisor. */
  distDir: string;
  socket: () => string;
  /** What the standard image is built on. */
  baseImage: string;
  /** Treats the engine as one in a virtual machine, whatever it says of itself. */
  isVirtual?: boolean;
}

type Host = EngineHost & { library: string };

const SERVER_LABEL = 'aether.server';
const SANDBOX_LABEL = 'aether.sandbox';

const BOOT_MS = 60_000;
const BOOT_POLL_MS = 2;
const POLLS_PER_INSPECTION = 50;
const REMOVAL_TRIES = 100;
const REMOVAL_RETRY_MS = 100;

/** Joins an exec's standard input and output to the supervisor. */
const BRIDGE = `const socket = require('net').connect(${JSON.stringify(INNER_SOCKET)});
process.title = 'aether-bridge';
process.stdin.on('end', () => process.exit()).pipe(socket).pipe(process.stdout);
socket.on('close', () => process.stdin.destroy());`;

/** A sandbox is a container that mounts the sandbox's folders. Stopping a run's deletes the container. */
export class DockerRuntime extends LocalRuntime {
  readonly images: Images;
  readonly systems: Commits;
  readonly #options: DockerOptions;
  readonly #engine: Engine;
  readonly #proxies: VirtualProxies;
  #host: Host | undefined;

  constructor(options: DockerOptions) {
    super(options.dataDir);
    this.#options = options;
    this.#engine = new Engine(options.socket);
    this.#proxies = new VirtualProxies(this.#engine, this.folders);
    this.images = new Images(this.#engine, options.baseImage);
    this.systems = new Commits(this.#engine, this.folders, (id) => this.#deleteContainer(id));
  }

  check(): Promise<void> {
    return this.#engine.ping();
  }

  async describe(): Promise<Host> {
    if (this.#host) return this.#host;
    const described = await describeEngine(this.#engine);
    const isLocal = described.isLocal && !this.#options.isVirtual;
    const library = installLibrary(join(this.folders.dataDir, 'docker'), this.#options.distDir, isLocal);
    this.#host = { ...described, isLocal, library };
    return this.#host;
  }

  async start(spec: SandboxSpec): Promise<void> {
    const { id } = spec;
    const host = await this.describe();
    const terms = termsOf(spec, host.memoryBytes);
    const image = await this.#imageFor(spec, host);
    const hasOwnProxy = terms.network === 'proxy' && !host.isLocal;
    const { baseImage } = this.#options;
    if (hasOwnProxy) await this.images.ensure(baseImage, spec);
    const keepsContainer = spec.system === 'writable';
    if (keepsContainer) await this.#haltContainer(id);
    else if (this.folders.has(id)) await this.#deleteContainer(id);
    await this.folders.clearScratch(spec);
    const holds = { image, allowlist: terms.allowlist, cache: cacheOf(spec), keepsContainer };
    this.folders.record(id, { runtime: 'docker', ...holds });
    const proxy = { image: baseImage, library: host.library, allowlist: terms.allowlist };
    const gateVolume = hasOwnProxy ? await this.#proxies.ensure(proxy) : undefined;
    const labels = { [SERVER_LABEL]: this.#nameOf('server'), [SANDBOX_LABEL]: id };
    const bindings = this.#bindings(spec, terms, host);
    const container = { spec, image, labels, terms, bindings, gateVolume };
    await (keepsContainer ? this.#createUnlessKept(container, host) : this.#create(container, host));
    await this.#engine.bytes(`POST /containers/${this.#nameOf(id)}/start`);
    await this.#untilListening(id, image);
  }

  async #create(container: Container, host: Host): Promise<void> {
    const query = { name: this.#nameOf(container.spec.id) };
    await this.#engine.bytes('POST /containers/create', { query, body: containerConfig(container, host) });
  }

  async #createUnlessKept(container: Container, host: Host): Promise<void> {
    const { id } = container.spec;
    const shape = shapeOf(containerConfig({ ...container, image: '' }, host));
    if (await this.systems.isReusable(id, shape)) return;
    await this.#deleteContainer(id);
    const image = (await this.systems.has(id)) ? this.systems.imageOf(id) : container.image;
    await this.#create({ ...container, image, labels: { ...container.labels, [SHAPE_LABEL]: shape } }, host);
  }

  /** Exec serves where the host cannot reach the socket, and where the agent has deleted it. */
  async connect(id: string): Promise<Duplex | null> {
    const socket = process.platform === 'linux' && !this.#options.isVirtual && (await this.#viaSocket(id));
    if (socket) return socket;
    if (this.folders.recordOf(id)?.stopped || !(await this.#isRunning(id))) return null;
    try {
      return await this.#engine.exec(this.#nameOf(id), ['node', '-e', BRIDGE]);
    } catch (error) {
      if (await this.#isRunning(id)) throw error;
      return null;
    }
  }

  async stop(id: string): Promise<void> {
    const record = this.folders.recordOf(id);
    if (record?.stopped) return;
    await (record?.keepsContainer ? this.#haltContainer(id) : this.#deleteContainer(id));
    this.folders.markStopped(id);
  }

  override async remove(id: string): Promise<void> {
    if (this.folders.recordOf(id)?.keepsContainer) await this.systems.discard(id);
    await super.remove(id);
  }

  async #haltContainer(id: string): Promise<void> {
    await unlessMissing(
      this.#engine.bytes(`POST /containers/${this.#nameOf(id)}/stop`, { query: { t: '0' } }),
    );
  }

  async #deleteContainer(id: string): Promise<void> {
    const route = `DELETE /containers/${this.#nameOf(id)}`;
    for (let tries = 1; ; tries++) {
      try {
        // Podman's forced removal would first wait ten seconds for a polite end.
        if (await this.#isRunning(id)) await this.#engine.bytes(`POST /containers/${this.#nameOf(id)}/kill`);
        await unlessMissing(this.#engine.bytes(route, { query: { force: '1', v: '1' } }));
        return;
      } catch (error) {
        // It has just ended, or a server that has since been killed is still having it removed.
        if (!hasCode(error, 'conflict', 'not_found') || tries === REMOVAL_TRIES) throw error;
        await delay(REMOVAL_RETRY_MS);
      }
    }
  }

  /** The sandboxes that have a container, whether or not they have files. */
  async listContainers(): Promise<string[]> {
    const filters = JSON.stringify({ label: [`${SERVER_LABEL}=${this.#nameOf('server')}`] });
    const containers = await this.#engine.json<{ Labels: Record<string, string> }[]>('GET /containers/json', {
      query: { all: '1', filters },
    });
    return containers.map(({ Labels }) => Labels[SANDBOX_LABEL] ?? '').filter((id) => ID_PATTERN.test(id));
  }

  /** With no engine to ask there is none: the failure that needs explaining is then that one. */
  async complaint(id: string): Promise<string> {
    try {
      return oneLine(await this.#engine.logs(this.#nameOf(id)));
    } catch (error) {
      if (hasCode(error, 'unavailable', 'conflict')) return '';
      throw error;
    }
  }

  override async ranOutOfMemory(id: string): Promise<boolean> {
    return (
      (await super.ranOutOfMemory(id)) || ((await this.#engine.stateOf(this.#nameOf(id)))?.OOMKilled ?? false)
    );
  }

  #nameOf(id: string): string {
    return labelOf(this.folders.dataDir, id);
  }

  #isRunning(id: string): Promise<boolean> {
    return this.#engine.isRunning(this.#nameOf(id));
  }

  #socketOf(id: string): string {
    return join(this.folders.dirOf(id), 'link', basename(OFFERED_SOCKET));
  }

  #viaSocket(id: string): Promise<Duplex | null> {
    return connectToOffered(this.#socketOf(id));
  }

  /** Gives the name of an image that the engine has by then. */
  async #imageFor(spec: SandboxSpec, host: Host): Promise<string> {
    const { id, settings, system } = spec;
    if (system === 'writable') return this.images.ensureEnvironment(host.account, spec);
    if (system) return this.systems.imageOf(system.saved);
    // Work is published from the image that it was done in, whatever the workspace names by then.
    const last = !settings && this.folders.recordOf(id)?.image;
    if (last && (await this.images.has(last))) return last;
    const image = settings?.image ?? this.images.standardName;
    await this.images.ensure(image, spec);
    if (settings?.image && (await this.systems.isSomeones(image))) throw someones(image);
    return image;
  }

  #bindings(spec: SandboxSpec, { network, allowlist }: Terms, host: Host): Binding[] {
    const own = this.folders.prepare(spec, host.account);
    // A system that a member can change has its own accounts, to which packages add.
    const left = [
      ...(network === 'runtime' ? ['/etc/hosts'] : []),
      ...(spec.system ? ['/etc/passwd', '/etc/group'] : []),
    ];
    const bindings: Binding[] = [
      ...own.filter(({ target }) => !left.includes(target)),
      { kind: 'read', source: host.library, target: LIBRARY },
      writable(this.#freshLinkDir(spec.id), INSIDE.link),
    ];
    if (network === 'proxy' && host.isLocal)
      bindings.push({ kind: 'read', source: gateOf(this.folders.dataDir, allowlist), target: INSIDE.proxy });
    return bindings;
  }

  /** The agent may have left anything in the last one, so that is set aside until the sandbox is removed. */
  #freshLinkDir(id: string): string {
    const dir = join(this.folders.dirOf(id), 'link');
    if (existsSync(dir)) renameSync(dir, `${dir}-${newId()}`);
    return dir;
  }

  /** The supervisor makes a file of this name once it listens, even where that cannot be a socket. */
  async #untilListening(id: string, image: string): Promise<void> {
    const deadline = Date.now() + BOOT_MS;
    for (let polls = 1; !existsSync(this.#socketOf(id)); polls++) {
      if (polls % POLLS_PER_INSPECTION === 0 && !(await this.#isRunning(id))) {
        const complaint = await this.complaint(id);
        await this.stop(id);
        throw unfit(image, complaint);
      }
      if (Date.now() > deadline) throw unseen(this.folders.dataDir);
      await delay(BOOT_POLL_MS);
    }
  }
}

function someones(image: string): AetherError {
  return new AetherError(
    'forbidden',
    `The image ${image} is a member's saved environment, which is theirs alone.`,
    {
      remedy: "Name another image in the workspace's settings.",
    },
  );
}

function unseen(dataDir: string): AetherError {
  return new AetherError('unavailable', 'The container is running, but its supervisor has not appeared.', {
    remedy: `Docker must see the data directory, ${dataDir}, at the same path as the server does.`,
  });
}
