/** Where things are inside every sandbox, whatever its runtime. */
export const INSIDE = {
  /** These three are the sandbox's own files, which outlast its processes. */
  checkout: '/workspace',
  tmp: '/tmp',
  state: '/aether/state',
  home: '/home/agent',
  /** Beside a durable home: what package managers can fetch again. */
  cache: '/aether-cache',
  /** The workspace's git objects, read-only. */
  objects: '/aether/objects',
  /** Holds the outbound proxy's socket, read-only. */
  proxy: '/aether/proxy',
  /** In a container: holds the supervisor's socket, for the host. */
  link: '/aether/link',
  /** A copy of another member's installation of an agent, read-only. */
  lent: '/aether/lent',
} as const;

export const TASK_FILE = `${INSIDE.state}/task.md`;

/** The helper command. Its socket is in memory, since not every engine's mounted folders can hold one. */
export const HELPER = {
  program: '/aether/lib/helper.mjs',
  bin: `${INSIDE.state}/bin`,
  socket: '/dev/shm/aether-helper.sock',
} as const;

export const PASTED_IMAGES = `${INSIDE.tmp}/pasted`;

/** An agent's hooks add their reports to this. */
export const HOOKS_LOG = `${INSIDE.state}/hooks.log`;

export const PROXY_SOCKET = 'proxy.sock';
/** What a proxy in a container prints once it listens. */
export const PROXY_READY = 'The proxy is listening.';

export const OFFERED_SOCKET = `${INSIDE.link}/supervisor.sock`;
/** Has no file, so it is reached only from inside the sandbox, and cannot be deleted. */
export const INNER_SOCKET = '\0aether-supervisor';

/** In a pod the supervisor listens on this port of the loopback, and greets each connection with one byte. */
export const POD_PORT = 31_281;

/** Under bubblewrap the supervisor inherits its listening socket, whose name is therefore out of the agent's reach. */
export const LISTENING_FD = 3;

export interface ProxyPolicy {
  /** Hosts on loopback or a private network that sandboxes may reach. */
  allowedHosts: readonly string[];
  /** If given, no other host is reached. `*.` stands for any subdomain. */
  allowlist?: readonly string[];
}

/** How much is kept of what a set-up script prints. */
export const SETUP_OUTPUT = { lines: 300, lineLength: 500 };

/** The most that one answer to `events` holds. Beside the schemas, it would load zod into every supervisor. */
export const MAX_EVENTS_BYTES = 4 * 1024 * 1024;
