// The server's side of the outbound proxy: one process for each data directory, started when needed.
import { chmodSync, mkdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROXY_SOCKET } from '../../common/supervisor/layout.ts';
import { killLabelled, labelOf } from './labels.ts';
import { connectTo, startListener } from './unix-sockets.ts';

export interface ProxyOptions {
  dataDir: string;
  distDir: string;
  /** Hosts on loopback or a private network that sandboxes may reach. */
  allowedHosts: readonly string[];
}

/** The folder that sandboxes mount. It holds only the socket, which a new proxy replaces. */
export function gateOf(dataDir: string): string {
  const gate = join(dataDir, 'proxy', 'gate');
  mkdirSync(gate, { recursive: true });
  chmodSync(gate, 0o755);
  return gate;
}

export class OutboundProxy {
  readonly #options: ProxyOptions;
  #ensuring: Promise<void> | undefined;
  #hasWrittenPolicy = false;

  constructor(options: ProxyOptions) {
    this.#options = { ...options, dataDir: realpathSync(options.dataDir) };
  }

  /** Starts the proxy unless it is running. It ends by itself, a while after the last sandbox. */
  ensure(): Promise<void> {
    this.#ensuring ??= this.#start().finally(() => {
      this.#ensuring = undefined;
    });
    return this.#ensuring;
  }

  async #start(): Promise<void> {
    const { dataDir, distDir, allowedHosts } = this.#options;
    const socketPath = join(gateOf(dataDir), PROXY_SOCKET);
    const policyPath = join(dataDir, 'proxy', 'policy.json');
    if (!this.#hasWrittenPolicy) {
      writeFileSync(`${policyPath}.${process.pid}`, JSON.stringify({ allowedHosts }));
      renameSync(`${policyPath}.${process.pid}`, policyPath);
      this.#hasWrittenPolicy = true;
    }
    const running = await connectTo(socketPath);
    if (running) return void running.destroy();
    const args = [policyPath, join(dataDir, 'sandboxes'), labelOf(dataDir, 'proxy')];
    await startListener({
      command: [process.execPath, join(distDir, 'proxy.js'), ...args],
      socketPath,
      logPath: join(dataDir, 'proxy', 'proxy.log'),
      env: {},
    });
  }
}

export function stopProxy(dataDir: string): Promise<void> {
  return killLabelled(labelOf(realpathSync(dataDir), 'proxy'));
}
