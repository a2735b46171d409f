import { DEFAULT_BRANCH } from '../../common/repositories/refs.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

export interface SeedFile {
  path: string;
  content: string;
  executable?: boolean;
}

export interface FirstCommit {
  files: SeedFile[];
  message: string;
  author: { name: string; email: string };
}

/** Writes files as the first commit of the default branch, with no checkout. */
export async function writeFirstCommit(repository: Repository, commit: FirstCommit): Promise<void> {
  const [name, email] = [commit.author.name, commit.author.email].map((text) => text.replace(/[<>\n]/g, ''));
  const script = [
    `commit refs/heads/${DEFAULT_BRANCH}`,
    `committer ${name} <${email}> now`,
    dataOf(commit.message),
    ...commit.files.flatMap((file) => [
      `M ${file.executable ? '100755' : '100644'} inline ${JSON.stringify(file.path)}`,
      dataOf(file.content),
    ]),
    'done\n',
  ];
  const options = ['--quiet', '--done', '--force', '--date-format=now'];
  await git(repository.dir, ['fast-import', ...options], { input: script.join('\n') });
}

function dataOf(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}`;
}
