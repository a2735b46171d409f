// The two services of git's smart protocol, apart from HTTP or SSH and from who may use them.
import { isReservedBranch, proposalBranchOf, RUN_BRANCH_PREFIX } from '../../common/repositories/refs.ts';
import { type Bytes, type GitConfig, type GitOptions, startGit } from './git.ts';
import { NO_COMMIT, notGit, packetLine, readSection, sectionOf } from './packet-lines.ts';
import { type Diversion, reportDiverted } from './proposal-push.ts';
import { HIDDEN_REFS, MAX_PACK_BYTES, type Repository } from './repository.ts';

export type Service = 'upload-pack' | 'receive-pack';

export interface Session {
  repository: Repository;
  /** Branches that this client is not told of. */
  hiddenBranches: string[];
  /** Whether the client asked for version 2 of the protocol, which only fetches have. */
  version2: boolean;
  signal: AbortSignal;
}

export interface RefUpdate {
  ref: string;
  from: string;
  to: string;
}

export interface Push {
  updates: RefUpdate[];
  /** Hands the push to git, and gives git's answer. */
  apply(): Bytes;
}

const COMMAND = /^(?<from>[0-9a-f]{40}) (?<to>[0-9a-f]{40}) (?<ref>[^\0\n]+)/;
const RESERVED_NOTICE = `Branches under ${RUN_BRANCH_PREFIX} belong to runs. Push your work under another name.\n`;

const FETCH_CONFIG: GitConfig = [['uploadpack.allowFilter', 'true']];

export function advertise(service: Service, session: Session): Bytes {
  return serve([service, '--advertise-refs', '--stateless-rpc'], session, {});
}

/** One request of a fetch, and its answer. */
export function uploadPack(request: Uint8Array, session: Session): Bytes {
  return serve(['upload-pack', '--stateless-rpc'], session, { input: request, config: FETCH_CONFIG });
}

/** All of a fetch, from its advertisement on. */
export function negotiateFetch(input: Bytes, session: Session): Bytes {
  return serve(['upload-pack'], session, { input, config: FETCH_CONFIG });
}

/** Reads what a push asks for, and changes nothing yet. */
export async function readPush(request: Bytes, session: Session, mirroredBase: string | null): Promise<Push> {
  const { lines: asked, rest } = await readSection(request);
  const { lines, diversion } = await divert(asked, session.repository, mirroredBase);
  const commands = lines.map(String).filter((line) => !line.startsWith('shallow '));
  const updates = commands.map(updateOf);
  const reserved = updates.filter((update) => isReserved(update.ref));

  // Run branches are advertised, so that `git push --all` passes over an unchanged copy of one.
  // Hiding them only now makes git refuse each of them, and apply the rest.
  const config: GitConfig = [
    ...reserved.map(({ ref }): GitConfig[number] => ['receive.hideRefs', ref]),
    ...(diversion ? [['receive.hideRefs', diversion.asked] satisfies GitConfig[number]] : []),
    ['receive.hideRefs', `refs/heads/${RUN_BRANCH_PREFIX}`],
    ['receive.maxInputSize', String(MAX_PACK_BYTES)],
    ['receive.denyNonFastForwards', 'false'],
    ['receive.autogc', 'false'],
  ];
  async function* input(): Bytes {
    yield sectionOf(lines);
    yield* rest;
  }
  async function* apply(): Bytes {
    const capabilities = commands[0]?.split('\0')[1]?.trim().split(' ') ?? [];
    const hasSideBand = capabilities.includes('side-band-64k');
    if (hasSideBand && reserved.length > 0) yield Buffer.from(packetLine(`\x02${RESERVED_NOTICE}`));
    const answer = serve(['receive-pack', '--stateless-rpc'], session, { input: input(), config });
    yield* diversion ? reportDiverted(answer, diversion, capabilities) : answer;
  }
  return { updates, apply };
}

/** Sends what is pushed to a mirrored base to a proposal branch. Git itself refuses to delete the base. */
async function divert(
  lines: Buffer[],
  repository: Repository,
  base: string | null,
): Promise<{ lines: Buffer[]; diversion?: Diversion }> {
  const asked = `refs/heads/${base}`;
  const index = lines.findIndex((line) => {
    const { ref, to } = COMMAND.exec(String(line))?.groups ?? {};
    return ref === asked && to !== NO_COMMIT;
  });
  const line = lines[index]?.toString();
  if (base === null || line === undefined) return { lines };
  const { to: commit } = updateOf(line);
  const ref = `refs/heads/${proposalBranchOf(base, commit)}`;
  const from = (await repository.resolveRef(ref)) === commit ? commit : NO_COMMIT;
  const command = line.replace(COMMAND, () => `${from} ${commit} ${ref}`);
  return { lines: lines.toSpliced(index, 1, Buffer.from(command)), diversion: { asked, ref, commit } };
}

function updateOf(command: string): RefUpdate {
  const { from, to, ref } = COMMAND.exec(command)?.groups ?? {};
  if (!from || !to || !ref) throw notGit('a line is not a ref update');
  return { ref, from, to };
}

/** In any case of letters, since refs are files, and some file systems ignore case. */
function isReserved(ref: string): boolean {
  const name = ref.toLowerCase();
  return `${name}/`.startsWith(`${HIDDEN_REFS}/`) || isReservedBranch(name.replace(/^refs\/heads\//, ''));
}

async function* serve(command: string[], session: Session, options: GitOptions): Bytes {
  const { dir } = session.repository;
  const hidden = [HIDDEN_REFS, ...session.hiddenBranches.map((branch) => `refs/heads/${branch}`)];
  const running = startGit(dir, [...command, dir], {
    input: options.input,
    config: [
      ...hidden.map((ref): GitConfig[number] => ['transfer.hideRefs', ref]),
      ...(options.config ?? []),
    ],
    env: session.version2 ? { GIT_PROTOCOL: 'version=2' } : {},
    signal: session.signal,
  });
  const outcome = Promise.allSettled([running.finished]);
  try {
    yield* running.output;
    await running.finished;
  } finally {
    running.stop();
    await outcome;
  }
}
