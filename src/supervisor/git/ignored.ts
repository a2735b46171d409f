// What is no part of a run's work: files that git ignores, unless the agent's index has them.
import { foldersAbove } from '../../common/files/paths.ts';
import { entriesOf, inputOf, tryGit } from './git.ts';
import { AGENT_INDEX, ownRepository } from './snapshot.ts';

/** The checkout may be on a disk that does not tell cases apart. */
const ANY_CASE = ['-c', 'core.ignoreCase=true'];

/** Those of these paths in the checkout that are ignored. A folder is not, if it holds a file that is tracked. */
export async function ignoredAmong(paths: string[]): Promise<Set<string>> {
  const env = ownRepository();
  // Without `./`, a name that starts with a colon would be read as a pathspec's magic.
  const input = inputOf(paths.map((path) => Buffer.from(`./${path}`).toString('latin1')));
  const found = await tryGit([...ANY_CASE, 'check-ignore', '--no-index', '-z', '--stdin'], { env, input });
  // It also fails, without a word, when nothing is ignored.
  if (!found.ok && found.complaint) throw new Error(found.complaint);
  const ignored = new Set(pathsOf(found.output).map((path) => path.slice('./'.length)));
  if (ignored.size === 0) return ignored;

  const tracked = await tryGit(
    [...ANY_CASE, 'ls-files', '-z', '--cached', '--ignored', '--exclude-standard'],
    {
      env: { ...env, GIT_INDEX_FILE: AGENT_INDEX },
    },
  );
  for (const path of pathsOf(tracked.output).flatMap((file) => [...foldersAbove(file), file]))
    ignored.delete(path);
  return ignored;
}

function pathsOf(output: string): string[] {
  return entriesOf(Buffer.from(output, 'latin1').toString());
}
