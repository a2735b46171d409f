// Signed copies of commits. Each has its original's tree, author, dates and message.
import { AetherError } from '../../common/errors.ts';
import { PROPOSAL_PREFIX, RUN_BRANCH_PREFIX } from '../../common/repositories/refs.ts';
import { signatureOf } from './commits.ts';
import { git, gitBytes } from './git.ts';
import { THEIR_BRANCHES } from './mirror-refs.ts';
import type { Repository } from './repository.ts';

const MOST_SIGNED = 1000;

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
  for (const original of originals) {
    const text = (await gitBytes(repository.dir, ['cat-file', 'commit', original])).toString('latin1');
    const input = signedCopyOf(text, copies, signer);
    const copy = await git(repository.dir, ['hash-object', '-w', '-t', 'commit', '--stdin'], { input });
    copies.set(original, copy.trim());
  }
  return copies;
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
