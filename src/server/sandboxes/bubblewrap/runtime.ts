import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { AetherError } from '../../../common/errors.ts';
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { cacheOf } from '../folders.ts';
import { killLabelled, labelOf } from '../labels.ts';
import { LocalRuntime, NODE_OPTIONS, oneLine, type Terms, termsOf, withHeadStart } from '../local-runtime.ts';
import { gateOf } from '../proxy.ts';
import type { SandboxSpec } from '../runtime.ts';
import { connectTo, startListener } from '../unix-sockets.ts';
import { RESOLVER } from './base-layer.ts';
import { AGENT, commandLine, limitingProcesses } from './command.ts';
import { type CheckedHost, findPrograms, probe } from './host.ts';
import {
  hiding,
  type Mount,
  NODE,
  nodeMounts,
  resolverMounts,
  SUPERVISOR,
  supervisorMounts,
  systemMounts,
} from './mounts.ts';
import { Overlays } from './overlays.ts';

export interface BubblewrapOptions {
  dataDir: string;
  /** Holds the built supervisor. */
  distDir: string;
  /** Where to look for bubblewrap; `PATH` unless given. */
  searchPath?: string;
}

const SOCKET = 'supervisor.sock';
const LOG = 'supervisor.log';

export class BubblewrapRuntime extends LocalRuntime {
  readonly systems = new Overlays(this.folders, () => this.#checkedHost());
  readonly #options: BubblewrapOptions;
  #host: Promise<CheckedHost> | undefined;

  constructor(options: BubblewrapOptions) {
    super(options.dataDir);
    this.#options = options;
  }

  async check(): Promise<void> {
    await this.#checkedHost();
  }

  async start(spec: SandboxSpec): Promise<void> {
    if (spec.settings?.image) throw noImages(spec.settings.image);
    const { programs, mounts } = await this.#checkedHost();
    const terms = termsOf(spec, totalmem());
    await this.stop(spec.id);
    await this.folders.clearScratch(spec);
    const layered = await this.systems.layered(spec);
    const holds = { allowlist: terms.allowlist, cache: cacheOf(spec), layers: layered?.layers };
    this.folders.record(spec.id, { runtime: 'bubblewrap', ...holds });
    const supervisor = [NODE, ...NODE_OPTIONS, SUPERVISOR, `--memory-mb=${terms.memoryMb}`];
    const confinement = {
      label: labelOf(this.folders.dataDir, spec.id),
      mounts: [...(layered?.mounts ?? mounts), ...this.#ownMounts(spec, terms, layered !== undefined)],
      sharesNetwork: terms.network === 'runtime',
      command: limitingProcesses(terms.processes, withHeadStart(spec, supervisor)),
    };
    const dir = this.folders.dirOf(spec.id);
    await startListener({
      command: commandLine(programs, confinement),
      socketPath: join(dir, SOCKET),
      logPath: join(dir, LOG),
      env: {},
    });
  }

  connect(id: string): Promise<Duplex | null> {
    return connectTo(join(this.folders.dirOf(id), SOCKET));
  }

  async stop(id: string): Promise<void> {
    if (!this.folders.has(id)) return;
    await killLabelled(labelOf(this.folders.dataDir, id));
    this.folders.markStopped(id);
  }

  async complaint(id: string): Promise<string> {
    const path = join(this.folders.dirOf(id), LOG);
    if (!existsSync(path)) return '';
    const log = await open(path);
    const { buffer, bytesRead } = await log.read().finally(() => log.close());
    return oneLine(buffer.toString('utf8', 0, bytesRead));
  }

  /** Only success is remembered, so installing bubblewrap needs no restart. */
  #checkedHost(): Promise<CheckedHost> {
    this.#host ??= (async () => {
      const programs = findPrograms(this.#options.searchPath ?? process.env.PATH ?? '');
      const shared = [
        ...systemMounts(),
        ...nodeMounts(process.execPath),
        ...supervisorMounts(this.#options.distDir),
      ];
      const mounts = hiding(this.folders.dataDir, shared);
      await probe(programs, mounts);
      return { programs, mounts };
    })().catch((error: unknown) => {
      this.#host = undefined;
      throw error;
    });
    return this.#host;
  }

  #ownMounts(spec: SandboxSpec, { network, allowlist }: Terms, isLayered: boolean): Mount[] {
    const mounts: Mount[] = this.folders.prepare(spec, isLayered ? null : AGENT);
    if (!spec.homeOf) mounts.push({ kind: 'empty', target: INSIDE.home });
    // Packages lock and listen there.
    if (isLayered) mounts.push({ kind: 'empty', target: '/run' });
    if (network === 'proxy')
      mounts.push({ kind: 'read', source: gateOf(this.folders.dataDir, allowlist), target: INSIDE.proxy });
    if (network === 'runtime') mounts.push(...resolverMounts(isLayered ? RESOLVER : undefined));
    return mounts;
  }
}

function noImages(image: string): AetherError {
  return new AetherError(
    'unavailable',
    `The workspace names the image ${image}, but this server makes sandboxes with bubblewrap, which has no images.`,
    {
      remedy: "Clear the image in the workspace's settings, or start the server with AETHER_RUNTIME=docker.",
    },
  );
}
