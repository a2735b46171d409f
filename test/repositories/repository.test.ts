import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { isBranchName } from '../../src/common/repositories/refs.ts';
import { EMPTY_DIFF } from '../../src/common/runs/diff.ts';
import { Repository } from '../../src/server/repositories/repository.ts';
import { Clone, removeScratchDirs, scratchDir } from './clones.ts';

afterAll(removeScratchDirs);

const branch = 'aether/fix';

async function seeded(files: Record<string, string | Buffer> = { 'a.txt': 'one\n' }) {
  const repository = new Repository(join(scratchDir(), 'repository.git'));
  await repository.init();
  const clone = await Clone.withFiles(files);
  const base = await clone.git('rev-parse', 'HEAD');
  await repository.acceptPack({ branch: 'aether/base', commit: base, pack: await clone.pack(base) });
  const publish = async (commit: string, maxBytes?: number) =>
    repository.acceptPack({
      branch,
      commit,
      pack: Readable.from([await clone.pack(commit, base)]),
      maxBytes,
    });
  return { repository, clone, base, publish, bare: new Clone(repository.dir) };
}

function filesUnder(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort();
}

describe('accepting a pack', () => {
  test('moves the one branch, also to rewritten history and to a commit that it already has', async () => {
    const { repository, clone, base, publish, bare } = await seeded();
    await publish(await clone.commit({ 'b.txt': 'two\n' }));
    await clone.git('reset', '--hard', base);
    const rewritten = await clone.commit({ 'c.txt': 'three\n' });
    await publish(rewritten);
    await publish(rewritten);
    expect(await repository.resolveBranch(branch)).toBe(rewritten);
    await publish(base);
    expect(await bare.git('show-ref')).toBe(`${base} refs/heads/aether/base\n${base} refs/heads/${branch}`);
    expect(await repository.resolveBranch('aether')).toBeNull();
  });

  test('leaves objects readable by other users under a strict umask', async () => {
    const umask = process.umask(0o077);
    try {
      const many = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`${n}.txt`, `${n}`]));
      const { repository, clone, publish } = await seeded(many);
      await publish(await clone.commit({ 'loose.txt': 'loose' }));
      const paths = ['.', ...filesUnder(repository.objectsDir)];
      expect(paths.some((path) => path.endsWith('.pack'))).toBe(true);
      for (const path of paths) {
        const stats = statSync(join(repository.objectsDir, path));
        expect(stats.mode & 0o007, path).toBe(stats.isDirectory() ? 0o005 : 0o004);
      }
    } finally {
      process.umask(umask);
    }
  });

  test('refuses bad packs and keeps nothing of them', async () => {
    const { repository, clone, base, publish } = await seeded();
    const before = filesUnder(repository.objectsDir);
    const first = await clone.commit({ 'big.bin': randomBytes(300_000) });
    const second = await clone.commit({ 'b.txt': 'two\n' });
    const whole = await clone.pack(second, base);
    const accept = (commit: string, pack: Buffer) => repository.acceptPack({ branch, commit, pack });

    await expect(publish(second, 1000)).rejects.toMatchObject({ code: 'too_large' });
    for (const pack of [
      whole.subarray(0, 5000),
      Buffer.from('not a pack'),
      await clone.pack(second, first),
    ]) {
      await expect(accept(second, pack)).rejects.toMatchObject({ code: 'git_failed' });
    }
    const blob = await clone.git('rev-parse', `${base}:a.txt`);
    const tree = (await clone.bytes(['mktree'], `100644 blob ${blob}\t.git\n`)).toString().trim();
    await expect(publish(await clone.git('commit-tree', '-m', 'Bad', tree))).rejects.toThrow(/hasDotgit/);

    expect(filesUnder(repository.objectsDir)).toEqual(before);
    await expect(accept(blob, await clone.pack(base, base))).rejects.toMatchObject({ code: 'git_failed' });
    expect(await repository.resolveBranch(branch)).toBeNull();
  });

  test("refuses any branch but a run's, and reports a broken stream as it is", async () => {
    const { repository, clone, base } = await seeded();
    const pack = await clone.pack(base);
    for (const name of ['main', 'aether/../main', 'aether/a b']) {
      const attempt = repository.acceptPack({ branch: name, commit: base, pack });
      await expect(attempt).rejects.toMatchObject({ code: 'invalid_input' });
    }
    async function* broken() {
      yield pack.subarray(0, 20);
      throw new Error('The sandbox went away');
    }
    await expect(repository.acceptPack({ branch, commit: base, pack: broken() })).rejects.toThrow(
      /went away/,
    );
  });
});

test('a held commit survives garbage collection until it is released', async () => {
  const { repository, base, bare } = await seeded();
  await repository.hold('run1', base);
  await repository.removeRunBranch('aether/base');
  await bare.git('gc', '--quiet', '--prune=now');
  expect(await bare.git('cat-file', '-t', base)).toBe('commit');
  await repository.release('run1');
  await repository.release('run1');
  await bare.git('gc', '--quiet', '--prune=now');
  await expect(bare.git('cat-file', '-t', base)).rejects.toThrow();
});

describe('a diff', () => {
  test('gives each file its own patch, whatever its name or kind of change', async () => {
    const moved = 'a line that stays\n'.repeat(20);
    const files = { 'edit.txt': 'one\n', gone: 'x\n', 'old name': moved, link: 'file\n' };
    const { repository, clone, base, publish } = await seeded(files);
    rmSync(join(clone.dir, 'link'));
    symlinkSync('edit.txt', join(clone.dir, 'link'));
    const commit = await clone.commit({
      'edit.txt': 'diff --git a/x b/x\ntwo\n',
      gone: null,
      'image.png': Buffer.from([0, 1, 2]),
      'old name': null,
      'new\n"名前"': moved,
      'z.txt': 'last\n',
    });
    await publish(commit);

    const diff = await repository.diff(base, commit);
    const hunk = (...lines: string[]) => ({ lines });
    expect(diff.files).toMatchObject([
      { path: 'edit.txt', status: 'modified', hunks: [hunk('-one', '+diff --git a/x b/x', '+two')] },
      { path: 'gone', status: 'deleted', deletions: 1, newMode: null },
      { path: 'image.png', status: 'added', omitted: 'binary' },
      { path: 'link', newMode: '120000', hunks: [hunk('-file'), { newStart: 1, newLines: 1 }] },
      { path: 'new\n"名前"', oldPath: 'old name', status: 'renamed', omitted: null, hunks: [] },
      { path: 'z.txt', status: 'added', hunks: [hunk('+last')] },
    ]);
    expect(diff.stats).toEqual({ files: 6, additions: 4, deletions: 3 });
    expect(await repository.diff(base, base)).toEqual(EMPTY_DIFF);
  });

  test('still lists and counts the files whose patches are too large', async () => {
    const { repository, clone, base, publish } = await seeded();
    const commit = await clone.commit({ 'a.txt': 'two\n', 'huge.txt': 'a long line\n'.repeat(1_000_000) });
    await publish(commit);
    expect((await repository.diff(base, commit)).files).toMatchObject([
      { path: 'a.txt', hunks: [{ lines: ['-one', '+two'] }] },
      { path: 'huge.txt', additions: 1_000_000, omitted: 'too_large', hunks: [] },
    ]);
  });
});

test('a name is a branch name exactly when git says so', async () => {
  const anywhere = new Clone();
  const piece = fc.constantFrom(
    'a',
    'b',
    '修',
    '/',
    '.',
    '.lock',
    '-',
    '@',
    '{',
    ' ',
    '~',
    '[',
    '\\',
    'HEAD',
  );
  const names = fc.array(piece, { minLength: 2, maxLength: 4 }).map((pieces) => pieces.join(''));
  const agrees = fc.asyncProperty(names, async (name) => {
    const accepted = await anywhere.git('check-ref-format', '--branch', name).then(Boolean, () => false);
    expect(isBranchName(name)).toBe(accepted);
  });
  await fc.assert(agrees, { seed: 7, numRuns: 150 });
});
