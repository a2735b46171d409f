// No socket of the host's reaches into a virtual machine. So there the outbound proxy is a container too, and
// its socket is in a volume that it shares with the sandboxes.
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { AetherError } from '../../../common/errors.ts';
import { INSIDE, PROXY_READY, PROXY_SOCKET } from '../../../common/supervisor/layout.ts';
import type { SandboxFolders } from '../folders.ts';
import { labelOf } from '../labels.ts';
import { LIBRARY } from '../library.ts';
import { oneLine } from '../local-runtime.ts';
import { POLICY_FILE, proxyFolderOf } from '../proxy.ts';
import { type Engine, unlessMissing } from './engine.ts';

const POLICY_DIR = '/aether/policy';
const SANDBOXES_DIR = '/aether/sandboxes';
const POLL_MS = 20;
const MAX_POLLS = 3000;

interface Wanted {
  /** Not a workspace's own, since other workspaces' traffic passes through it. */
  image: string;
  library: string;
  allowlist: string[] | undefined;
}

export class VirtualProxies {
  readonly #engine: Engine;
  readonly #folders: SandboxFolders;
  readonly #starting = new Map<string, Promise<void>>();

  constructor(engine: Engine, folders: SandboxFolders) {
    this.#engine = engine;
    this.#folders = folders;
  }

  /** Starts the proxy unless it is running, and gives the name of its volume. It ends after the last sandbox. */
  async ensure(wanted: Wanted): Promise<string> {
    const folder = proxyFolderOf(this.#folders.dataDir, wanted.allowlist);
    const name = labelOf(this.#folders.dataDir, `gate-${basename(folder)}`);
    const starting =
      this.#starting.get(name) ??
      this.#start(name, folder, wanted).finally(() => this.#starting.delete(name));
    this.#starting.set(name, starting);
    await starting;
    return name;
  }

  async #start(name: string, folder: string, wanted: Wanted): Promise<void> {
    if (await this.#engine.isRunning(name)) return;
    await unlessMissing(this.#engine.bytes(`DELETE /containers/${name}`, { query: { force: '1' } }));
    const body = this.#configOf(name, folder, wanted);
    await this.#engine.bytes('POST /containers/create', { query: { name }, body });
    await this.#engine.bytes(`POST /containers/${name}/start`);
    for (let polls = 0; !(await this.#engine.logs(name)).includes(PROXY_READY); polls++) {
      if (polls === MAX_POLLS || !(await this.#engine.isRunning(name)))
        throw notStarted(await this.#engine.logs(name));
      await delay(POLL_MS);
    }
  }

  #configOf(name: string, folder: string, { image, library }: Wanted): object {
    const shown = { [LIBRARY]: library, [POLICY_DIR]: folder, [SANDBOXES_DIR]: this.#folders.root };
    const binds = Object.entries(shown).map(([Target, Source]) => ({
      Type: 'bind',
      Source,
      Target,
      ReadOnly: true,
    }));
    return {
      Image: image,
      // Root owns a new volume.
      User: '0:0',
      Entrypoint: ['node', `${LIBRARY}/proxy.mjs`],
      Cmd: [`${POLICY_DIR}/${POLICY_FILE}`, SANDBOXES_DIR, `--listen=${INSIDE.proxy}/${PROXY_SOCKET}`],
      Healthcheck: { Test: ['NONE'] },
      HostConfig: {
        ReadonlyRootfs: true,
        CapDrop: ['ALL'],
        SecurityOpt: ['no-new-privileges', 'label=disable'],
        // The virtual machine's own.
        NetworkMode: 'host',
        RestartPolicy: { Name: 'on-failure' },
        LogConfig: { Type: 'json-file', Config: { 'max-size': '1m' } },
        Mounts: [...binds, { Type: 'volume', Source: name, Target: INSIDE.proxy }],
      },
    };
  }
}

function notStarted(complaint: string): AetherError {
  return new AetherError('unavailable', `The proxy's container did not start. ${oneLine(complaint)}`.trim(), {
    remedy:
      'The image in AETHER_BASE_IMAGE needs Node 20.19 or newer, and Docker must share the data directory.',
  });
}
