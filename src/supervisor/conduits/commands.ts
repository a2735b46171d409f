import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { constants } from 'node:os';
import { Writable } from 'node:stream';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import type { Conduit } from '../../common/supervisor/conduit.ts';
import type { Command } from '../../common/supervisor/conduit-protocol.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { signalProcess } from '../processes.ts';
import { environmentWith } from '../terminal/environment.ts';
import { Pty } from '../terminal/pty.ts';
import type { Backend } from './backend.ts';
import { openPipes } from './pipes.ts';

const GRACE_MS = 2000;

interface Start {
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** It is started by a shell, so that a missing program gives a message and 127, as people know it. */
export async function startCommand(request: Command, conduit: Conduit): Promise<Backend> {
  const { command, cwd = INSIDE.home, env = {}, terminal } = request;
  if (!existsSync(cwd)) throw new Error(`There is no folder ${cwd}.`);
  const start = { args: ['-c', 'exec "$@"', 'sh', ...command], cwd, env: environmentWith(env) };
  return terminal ? onTerminal(start, terminal, conduit) : onPipes(start, conduit);
}

async function onPipes({ args, cwd, env }: Start, { data, errors }: Conduit): Promise<Backend> {
  const { theirs, stdin, stdout, stderr } = await openPipes();
  const closePipes = (): void => {
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  };
  let child: ChildProcess;
  try {
    child = spawn('/bin/sh', args, { cwd, env, detached: true, stdio: theirs });
    await once(child, 'spawn');
  } catch (error) {
    closePipes();
    throw error;
  } finally {
    for (const descriptor of theirs) closeSync(descriptor);
  }
  const group = -(child.pid as number);
  let hasEnded = false;
  // A program need not read its input.
  data.pipe(stdin).on('close', () => data.resume());
  stdin.on('error', () => stdin.destroy());
  stdout.pipe(data);
  stderr.pipe(errors);
  const drained = Promise.allSettled([once(stdout, 'close'), once(stderr, 'close')]);
  return {
    ended: Promise.all([once(child, 'exit'), drained]).then(([[code, signal]]) => {
      hasEnded = true;
      closePipes();
      return code ?? 128 + constants.signals[signal as NodeJS.Signals];
    }),
    control(message): void {
      if (message.type === 'signal' && !hasEnded) signalProcess(group, message.name);
    },
    hangUp(): void {
      if (hasEnded) return;
      signalProcess(group, 'SIGHUP');
      closePipes();
      // What it started under `nohup` is meant to stay, as an editor's server is.
      setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
    },
  };
}

function onTerminal(start: Start, size: TerminalSize, { data }: Conduit): Backend {
  let onExit: (exitCode: number) => void;
  const ended = new Promise<number>((resolve) => {
    onExit = resolve;
  });
  const pty: Pty = new Pty({
    ...start,
    file: '/bin/sh',
    size,
    onOutput: (bytes) => data.write(Buffer.from(bytes)) || pty.holdOutput(true),
    onExit: (exitCode) => onExit(exitCode),
  });
  data.on('drain', () => pty.holdOutput(false));
  data.pipe(new Writable({ write: (keys, _encoding, done) => void pty.write(keys).then(() => done()) }));
  return {
    ended,
    control: (message) => (message.type === 'resize' ? pty.resize(message) : pty.signal(message.name)),
    hangUp(): void {
      pty.signal('SIGHUP');
      setTimeout(() => pty.signal('SIGKILL'), GRACE_MS);
    },
  };
}
