// Uploading a whole folder: any folder, or an agent's configuration.
import { homedir } from 'node:os';
import { basename, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { exclusionsOf } from '../../common/agents/configuration.ts';
import { HOME_FILES } from '../../common/agents/home-files.ts';
import { PROFILE_NAMES, type ProfileName } from '../../common/agents/profiles.ts';
import { AetherError } from '../../common/errors.ts';
import { inBatches } from '../../common/files/batch.ts';
import { isPath, nameOf } from '../../common/files/paths.ts';
import type { Agent } from '../../common/operations/agents.ts';
import type { Api, CallOptions } from '../../common/operations/client.ts';
import type { Changed, WrittenFile } from '../../common/operations/files.ts';
import { countOf } from '../../common/words.ts';
import { connect } from '../connection.ts';
import { batchOf, type LocalFolder, surveyFolder } from '../local-folder.ts';
import { resolveId } from '../names.ts';
import { print, printAnswer, printable, say, wantsJson } from '../output.ts';

type Destination = Parameters<Api['files']['uploadMany']>[0];

interface Upload extends LocalFolder {
  dir: string;
  folder: string;
}

export async function uploadFolder(
  command: Command,
  dir: string,
  path = basename(resolve(dir)),
): Promise<void> {
  const { workspace, run, branch, overwrite, message } = command.opts();
  const folder = folderOf(command, path);
  const found = surveyFolder(dir, (inner) => (nameOf(inner) === '.git' ? "git's own" : null));
  const { api } = await connect();
  const workspaceId = workspace === undefined ? undefined : await resolveId(api, 'workspace', workspace);
  const runId = run === undefined ? undefined : await resolveId(api, 'run', run);
  await send(command, api, { ...found, dir, folder }, { workspaceId, runId, branch, overwrite, message });
}

export async function pushConfiguration(command: Command, dir: string): Promise<void> {
  const { agent: name, to, overwrite } = command.opts();
  const { api } = await connect();
  const agent = await api.agents.get({ id: await resolveId(api, 'agent', name) });
  const profile = profileOf(agent);
  const folder = folderOf(
    command,
    to ?? (profile ? HOME_FILES[profile].configuration : usualFolder(agent, dir)),
  );
  if (resolve(dir) === homedir()) command.error("error: give the agent's own folder, not your whole home");
  const found = surveyFolder(dir, exclusionsOf(profile, folder));
  say(printable(`Uploading ${counted(found.files.length)} to ~/${folder}`));
  await send(command, api, { ...found, dir, folder }, { overwrite });
}

/** A member's own agent may run a known program without saying so. */
function profileOf({ profile, headless, interactive, enhanced }: Agent): ProfileName | null {
  const programs = [headless, interactive, enhanced].map((words) => nameOf(words?.[0] ?? ''));
  return profile ?? PROFILE_NAMES.find((name) => programs.includes(name)) ?? null;
}

/** A program that reads a hidden folder of this machine's home reads the same one there. */
function usualFolder(agent: Agent, dir: string): string {
  const inHome = relative(homedir(), resolve(dir)).replaceAll(sep, '/');
  if (/^\.[^.]/.test(inHome)) return inHome;
  return `.${
    agent.name
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join('-') ?? 'agent'
  }`;
}

function folderOf(command: Command, typed: string): string {
  const folder = typed.replace(/^[~.](\/|$)|\/$/g, '');
  if (folder !== '' && !isPath(folder))
    command.error(`error: ${typed} must lead from the top of the place, as in .config/tool`);
  return folder;
}

async function send(command: Command, api: Api, upload: Upload, destination: Destination): Promise<void> {
  const { dir, folder, leftOut } = upload;
  const items: WrittenFile[] = [];
  let commit: Changed['commit'] = null;
  for (const files of inBatches(upload.files, folder)) {
    const body = batchOf(dir, files, folder) as unknown as CallOptions['body'];
    // What follows a proposal belongs on its branch.
    const branch: string | undefined = commit?.branch ?? destination.branch;
    const answer = await api.files.uploadMany({ ...destination, branch }, { body });
    items.push(...answer.items);
    commit = answer.commit ?? commit;
  }
  if (wantsJson(command)) printAnswer(command, { folder, items, leftOut, commit });
  else report(items, leftOut, commit);

  const [kept, refused] = [having(items, 'kept'), having(items, 'refused')];
  if (refused.length > 0)
    throw new AetherError('conflict', `${counted(refused.length)} could not be written.`);
  if (kept.length > 0) say('Add --overwrite to replace the files that differ.');
}

function report(items: WrittenFile[], leftOut: LocalFolder['leftOut'], commit: Changed['commit']): void {
  for (const { path, reason } of leftOut) print(printable(`left out  ${path} (${reason})`));
  for (const { path } of having(items, 'kept')) print(printable(`kept      ${path} (differs on the server)`));
  for (const { path, reason } of having(items, 'refused')) print(printable(`refused   ${path} (${reason})`));
  const counts = (['created', 'replaced', 'unchanged', 'kept'] as const).map(
    (outcome) => `${having(items, outcome).length} ${outcome}`,
  );
  print(`${counts.join(', ')}, ${leftOut.length} left out`);
  if (commit)
    print(printable(`${commit.proposed ? 'Proposed' : 'Committed'} ${commit.id} on ${commit.branch}`));
}

function having(items: WrittenFile[], wanted: WrittenFile['outcome']): WrittenFile[] {
  return items.filter(({ outcome }) => outcome === wanted);
}

function counted(files: number): string {
  return countOf(files, 'file');
}
