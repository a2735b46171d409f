// A Unix socket's path holds 107 bytes at most, so sockets are named through their open folder.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { createServer, Socket } from 'node:net';
import { basename, dirname } from 'node:path';

const CLOSE_ON_EXEC = 0o2000000;
const PATH_ONLY = 0o10000000;

export interface Listener {
  command: string[];
  socketPath: string;
  /** Receives its standard error. */
  logPath: string;
  env: Record<string, string>;
}

/**
 * Starts a process that outlives this one, with a listening socket as descriptor 3. So it can be connected
 * to at once, needs no access to the socket's folder, and refuses connections from the moment that it ends.
 */
export async function startListener({ command, socketPath, logPath, env }: Listener): Promise<void> {
  const [program = '', ...args] = command;
  const folder = openSync(dirname(socketPath), 'r');
  const log = openSync(logPath, 'w', 0o600);
  const nothing = openSync('/dev/null', 'r+');
  // Closing a server deletes the name that it was bound to, so that is not the name that is kept.
  const firstName = `/proc/self/fd/${folder}/new-${process.pid}.sock`;
  const server = createServer();
  let child: ChildProcess;
  // Nothing here awaits, or this process might accept a connection that is meant for the other.
  try {
    rmSync(firstName, { force: true });
    server.on('error', () => server.close()).listen({ path: firstName, exclusive: true });
    if (!server.listening) throw new Error(`A socket cannot be made in ${dirname(socketPath)}.`);
    chmodSync(firstName, 0o666);
    renameSync(firstName, socketPath);
    // Node has a public way to listen on a descriptor, but none to learn a server's.
    const { fd } = (server as unknown as { _handle: { fd: number } })._handle;
    child = spawn(program, args, {
      cwd: '/',
      env,
      detached: true,
      stdio: onlyThese([nothing, nothing, log, fd], nothing),
    });
    child.unref();
  } finally {
    server.close();
    for (const descriptor of [folder, log, nothing]) closeSync(descriptor);
  }
  await once(child, 'spawn');
}

/** Descriptors that the server was itself started with would pass on to a child, so each is covered. */
function onlyThese(wanted: number[], cover: number): (number | 'ignore')[] {
  const inheritable = readdirSync('/proc/self/fdinfo').map(Number).filter(isInheritable);
  return Array.from(
    { length: Math.max(wanted.length - 1, ...inheritable) + 1 },
    (_, fd) => wanted[fd] ?? (inheritable.includes(fd) ? cover : 'ignore'),
  );
}

function isInheritable(fd: number): boolean {
  try {
    const flags = readFileSync(`/proc/self/fdinfo/${fd}`, 'latin1').match(/^flags:\s*(\d+)/m)?.[1] ?? '0';
    return (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  } catch (error) {
    // It has been closed since it was listed.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
    throw error;
  }
}

/** Null if nothing listens there. */
export async function connectTo(socketPath: string): Promise<Socket | null> {
  const socket = new Socket();
  let folder: number | undefined;
  try {
    folder = openSync(dirname(socketPath), 'r');
    await once(socket.connect(`/proc/self/fd/${folder}/${basename(socketPath)}`), 'connect');
    return socket;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED') return null;
    throw error;
  } finally {
    if (folder !== undefined) closeSync(folder);
  }
}

/**
 * Connects to a socket that a sandbox made, in a folder that it can write to. The name is opened once, with
 * no link followed, so that it cannot be made to lead to another of the host's sockets.
 */
export async function connectToOffered(socketPath: string): Promise<Socket | null> {
  const socket = new Socket();
  let offered: number | undefined;
  try {
    offered = openSync(socketPath, PATH_ONLY | constants.O_NOFOLLOW);
    if (!fstatSync(offered).isSocket()) return null;
    await once(socket.connect(`/proc/self/fd/${offered}`), 'connect');
    return socket;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? ''))
      return null;
    throw error;
  } finally {
    if (offered !== undefined) closeSync(offered);
  }
}
