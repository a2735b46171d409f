// Workspaces, agents and runs on a real server, made as a member would make them.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { newId } from '../../src/common/ids.ts';
import { isLive } from '../../src/common/runs/states.ts';
import { commitFiles, git } from '../sandboxes/rig.ts';
import { createView, until } from '../sandboxes/view.ts';
import { type Person, socketOf } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import type { TestServer } from '../support/servers.ts';

/** A workspace whose `main` is one commit of these files. */
export async function createWorkspace(
  owner: Person,
  files: Record<string, string> = { 'readme.txt': 'one\n' },
) {
  const workspace = await owner.api.workspaces.create({ name: `Shop ${newId()}` });
  const clone = scratchDir('clone');
  commitFiles(clone, files);
  const push = [
    '-c',
    `http.extraHeader=authorization: Bearer ${owner.token}`,
    'push',
    owner.url + workspace.clonePath,
    'main',
  ];
  await promisify(execFile)('git', push, { cwd: clone, env: { PATH: process.env.PATH } });
  rmSync(clone, { recursive: true });
  return workspace;
}

interface ScriptOptions {
  task?: string;
  mode?: 'headless' | 'interactive';
}

/** Launches an agent that is this script, which has the task as `$1`. */
export async function launchScript(
  owner: Person,
  workspaceId: string,
  script: string,
  options: ScriptOptions = {},
) {
  const { task = 'Do the work', mode = 'headless' } = options;
  const agent = await owner.api.agents.create({
    name: `Script ${newId()}`,
    [mode]: ['bash', '-c', script, 'bash', '{task}'],
  });
  return owner.api.runs.create({ workspaceId, agentId: agent.id, task });
}

export function ended(person: Person, { id }: { id: string }) {
  return until(async () => {
    const run = await person.api.runs.get({ id });
    return !isLive(run.state) && run;
  });
}

export async function logsOf(person: Person, { id }: { id: string }) {
  return (await person.api.runs.logs({ id })).text();
}

export function printed(person: Person, run: { id: string }, text: string) {
  return until(async () => (await logsOf(person, run)).includes(text));
}

/** A script's line that waits until `letGo` has been called for its run. */
export const HOLD = 'until test -e ~/$AETHER_RUN_ID; do sleep 0.05; done';

export function letGo(server: TestServer, run: { id: string; owner: { id: string } }) {
  writeFileSync(join(server.dataDir, 'homes', run.owner.id, run.id), '');
}

export function hasSandbox(server: TestServer, { id }: { id: string }) {
  return existsSync(join(server.dataDir, 'sandboxes', id));
}

export function repositoryOf(server: TestServer, workspaceId: string) {
  return (...args: string[]) => git(join(server.dataDir, 'repositories', `${workspaceId}.git`), ...args);
}

export function openTerminal(person: Person, { id }: { id: string }, shell?: number) {
  return viewTerminal(person, `/runs/${id}/terminal${shell ? `?shell=${shell}` : ''}`);
}

export async function viewTerminal(person: Person, path: string) {
  const socket = socketOf(person, path);
  const view = createView();
  let taken = Promise.resolve();
  socket.on('message', (frame: Buffer, isBinary) => {
    taken = taken.then(() => view.take(isBinary ? frame : JSON.parse(frame.toString())));
  });
  const closed = new Promise<number>((resolve) =>
    socket.on('close', (code) => taken.then(() => resolve(code))),
  );
  await once(socket, 'open');
  return {
    ...view,
    socket,
    closed,
    type: (text: string) => socket.send(Buffer.from(text)),
    send: (message: object) => socket.send(JSON.stringify(message)),
  };
}
