// The server's side of the outbound proxy. A data directory has one process for the sandboxes that may reach
// any host, and one for each allowlist in use, so that which socket a sandbox sees is all that decides.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { RuntimeName } from '../../common/operations/sandboxes.ts';
import { PROXY_SOCKET, type ProxyPolicy } from '../../common/supervisor/layout.ts';
import { replaceFile, SandboxFolders } from './folders.ts';
import { killLabelled, labelOf } from './labels.ts';
import { connectTo, startListener } from './unix-sockets.ts';

export interface ProxyOptions {
  dataDir: string;
  distDir: string;
  /** Hosts on loopback or a private network that sandboxes may reach. */
  allowedHosts: readonly string[];
  runtime?: RuntimeName | undefined;
}

type Allowlist = string[] | undefined;

export const POLICY_FILE = 'policy.json';

/** Holds a proxy's policy, log and gate. */
export function proxyFolderOf(dataDir: string, allowlist: Allowlist): string {
  const name = allowlist && createHash('sha256').update(allowlist.join()).digest('hex').slice(0, 32);
  const folder = join(dataDir, 'proxy', name ?? '');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** The folder that sandboxes mount. It holds only the socket, which a new proxy replaces. */
export function gateOf(dataDir: string, allowlist: Allowlist): string {
  const gate = join(proxyFolderOf(dataDir, allowlist), 'gate');
  mkdirSync(gate, { recursive: true });
  chmodSync(gate, 0o755);
  return gate;
}

export class OutboundProxy {
  readonly #options: ProxyOptions;
  readonly #folders: SandboxFolders;
  readonly #ensuring = new Map<string, Promise<void>>();
  readonly #withPolicy = new Set<string>();
  #addedHosts: string[] | undefined;

  constructor(options: ProxyOptions) {
    this.#options = options;
    this.#folders = new SandboxFolders(options.dataDir);
  }

  /** Hosts besides those of the settings. Running proxies follow from their next connection on. */
  allowAlso(hosts: string[]): void {
    if (hosts.join() === this.#addedHosts?.join()) return;
    this.#addedHosts = hosts;
    this.#withPolicy.clear();
    if (!existsSync(join(this.#folders.dataDir, 'proxy'))) return;
    for (const allowlist of this.#allowlists()) this.#writePolicy(allowlist);
  }

  #allowlists(): Allowlist[] {
    return [undefined, ...this.#folders.list().map((id) => this.#folders.recordOf(id)?.allowlist)];
  }

  #writePolicy(allowlist: Allowlist): void {
    const home = proxyFolderOf(this.#folders.dataDir, allowlist);
    if (this.#withPolicy.has(home)) return;
    const allowedHosts = [...this.#options.allowedHosts, ...(this.#addedHosts ?? [])];
    replaceFile(join(home, POLICY_FILE), JSON.stringify({ allowedHosts, allowlist } satisfies ProxyPolicy));
    this.#withPolicy.add(home);
  }

  /** Starts what today's sandboxes need, unless it is running. A proxy ends by itself, after the last sandbox. */
  async ensure(): Promise<void> {
    // Pods have network policies instead.
    if (this.#options.runtime === 'kubernetes') return;
    await Promise.all(this.#allowlists().map((allowlist) => this.#ensureOne(allowlist)));
  }

  #ensureOne(allowlist: Allowlist): Promise<void> {
    const home = proxyFolderOf(this.#folders.dataDir, allowlist);
    const ensuring =
      this.#ensuring.get(home) ?? this.#start(home, allowlist).finally(() => this.#ensuring.delete(home));
    this.#ensuring.set(home, ensuring);
    return ensuring;
  }

  async #start(home: string, allowlist: Allowlist): Promise<void> {
    const { distDir } = this.#options;
    const { dataDir, root } = this.#folders;
    const socketPath = join(gateOf(dataDir, allowlist), PROXY_SOCKET);
    const policyPath = join(home, POLICY_FILE);
    this.#writePolicy(allowlist);
    // Elsewhere the engine runs the proxy, which reads the same policy.
    if (process.platform !== 'linux') return;
    const running = await connectTo(socketPath);
    if (running) return void running.destroy();
    await startListener({
      command: [process.execPath, join(distDir, 'proxy.js'), policyPath, root, labelOf(dataDir, 'proxy')],
      socketPath,
      logPath: join(home, 'proxy.log'),
      env: {},
    });
  }
}

export async function stopProxy(dataDir: string): Promise<void> {
  if (existsSync(join(dataDir, 'proxy'))) await killLabelled(labelOf(realpathSync(dataDir), 'proxy'));
}
