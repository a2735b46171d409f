// Signed copies of commits. Each has its original's tree, author, dates and message.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { AetherError } from '../../common/errors.ts';
import { PROPOSAL_PREFIX, RUN_BRANCH_PREFIX } from '../../common/repositories/refs.ts';
import { signatureOf } from './commits.ts';
import { git, gitBytes } from './git.ts';
import { THEIR_BRANCHES } from './mirror-refs.ts';
import type { Repository } from './repository.ts';

const MOST_SIGNED = 1000;
const PACKED_COMMIT = 0x10;

/** A signature of something else: of the original, or of a tag on one of its parents. */
const STALE_HEADER = /^(gpgsig|gpgsig-sha256|mergetag) /;

export interface Signer {
  name: string;
  email: string;
  /** Gives an armoured signature. If it is the same each time, so are the copies, and a longer history extends a shorter. */
  sign(payload: Buffer): string;
}

/** Copies the commits of `tip` that neither the mirrored remote nor `kept` has. Gives each original's copy. */
export async function signCommits(
  repository: Repository,
  { tip, kept }: { tip: string; kept: string | null },
  signer: Signer,
): Promise<Map<string, string>> {
  const theirs = [
    ...[RUN_BRANCH_PREFIX, PROPOSAL_PREFIX].map((ours) => `--exclude=${THEIR_BRANCHES}/${ours}*`),
    `--glob=${THEIR_BRANCHES}/*`,
  ];
  const order = ['--topo-order', '--reverse', `--max-count=${MOST_SIGNED + 1}`];
  const listing = await git(
    repository.dir,
    ['rev-list', ...order, tip, '--not', kept ?? [], ...theirs].flat(),
  );
  const originals = listing.split('\n').slice(0, -1);
  if (originals.length > MOST_SIGNED) {
    throw new AetherError(
      'too_large',
      `The work has more than ${MOST_SIGNED} commits that the remote lacks.`,
      {
        remedy: 'Fetch its branch, and push it yourself.',
      },
    );
  }
  const copies = new Map<string, string>();
  const commits: Buffer[] = [];
  for (const [original, text] of await readCommits(repository, originals)) {
    const copy = signedCopyOf(text, copies, signer);
    commits.push(copy);
    copies.set(original, createHash('sha1').update(`commit ${copy.length}\0`).update(copy).digest('hex'));
  }
  if (commits.length > 0) await git(repository.dir, ['index-pack', '--stdin'], { input: packOf(commits) });
  return copies;
}

async function readCommits(repository: Repository, ids: string[]): Promise<[id: string, text: string][]> {
  const input = ids.map((id) => `${id}\n`).join('');
  const all = (await gitBytes(repository.dir, ['cat-file', '--batch=%(objectsize)'], { input })).toString(
    'latin1',
  );
  let end = -1;
  return ids.map((id) => {
    const start = all.indexOf('\n', end + 1) + 1;
    end = start + Number(all.slice(end + 1, start));
    return [id, all.slice(start, end)];
  });
}

/** Git has no command that writes many signed commits, and starting it for each would take most of the time. */
function packOf(commits: Buffer[]): Buffer {
  const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0');
  header.writeUInt32BE(commits.length, 8);
  const entries = commits.flatMap((commit) => {
    // The type and four bits of the size, then seven more bits a byte. The top bit says that another follows.
    const bytes = [PACKED_COMMIT | (commit.length & 0x0f)];
    for (let rest = commit.length >> 4; rest > 0; rest >>= 7) bytes.push(rest & 0x7f);
    return [
      Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte))),
      deflateSync(commit),
    ];
  });
  const pack = Buffer.concat([header, ...entries]);
  return Buffer.concat([pack, createHash('sha1').update(pack).digest()]);
}

/** `text` has a character for each byte, since a commit need not be UTF-8. */
function signedCopyOf(text: string, copies: Map<string, string>, signer: Signer): Buffer {
  const { name, email } = signatureOf(signer);
  const committer = Buffer.from(`committer ${name} <${email}>`).toString('latin1');
  const end = text.search(/\n\n|\n$/);
  const headers = text
    .slice(0, end)
    .split(/\n(?! )/)
    .filter((header) => !STALE_HEADER.test(header))
    .map((header) =>
      header
        .replace(/(?<=^parent )\w+/, (parent) => copies.get(parent) ?? parent)
        .replace(/^committer .*>/s, () => committer),
    );
  const commitOf = (lines: string[]): Buffer => Buffer.from(lines.join('\n') + text.slice(end), 'latin1');
  const signature = signer.sign(commitOf(headers));
  return commitOf([...headers, `gpgsig ${signature.replaceAll('\n', '\n ')}`]);
}
