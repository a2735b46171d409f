// Diffs and commits, made inside a real sandbox.
import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/suites.ts';
import { BRANCH, createRig, git } from './rig.ts';
import { until } from './view.ts';

type Rig = Awaited<ReturnType<typeof createRig>>;

const changes = (rig: Rig) => rig.git('diff', '--name-status', 'main', BRANCH).split('\n');
const subjects = (rig: Rig) => rig.git('log', '--format=%s', BRANCH).split('\n');

function stage(dir: string, name: string) {
  writeFileSync(join(dir, name), name);
  git(dir, 'add', name);
}

async function finished(rig: Rig, script: string) {
  const agent = await rig.launch(`set -e; ${script}`);
  expect(await agent.exited(), await agent.recording()).toBe(0);
  return agent;
}

describeWith(['bubblewrap'], 'a checkout', () => {
  test('the agent starts on its branch, clean, beside the base branch', async () => {
    const agent = await finished(
      await createRig(),
      'git status --short --branch | cat; git diff origin/main main | cat; git config user.name',
    );
    expect(await agent.recording()).toBe(`## ${BRANCH}\nRun "The" Owner\n`);
  });

  test('the diff has every kind of change, and leaves the index alone', async () => {
    const files = { 'edit.txt': 'a\nb\n', 'gone.txt': 'x\n', 'old.txt': 'same\n', 'run.sh': 'true\n' };
    const agent = await finished(
      await createRig({ files }),
      `printf 'a\\nc\\n' > edit.txt; rm gone.txt; mv old.txt 'new "名".txt'; chmod +x run.sh; printf '\\0' > raw.bin`,
    );
    const diff = await agent.diff();
    expect(diff.files.map(({ path, status, omitted }) => [path, status, omitted])).toEqual([
      ['edit.txt', 'modified', null],
      ['gone.txt', 'deleted', null],
      ['new "名".txt', 'renamed', null],
      ['raw.bin', 'added', 'binary'],
      ['run.sh', 'modified', null],
    ]);
    expect(diff.files[0]?.hunks[0]?.lines).toEqual([' a', '-b', '+c']);
    expect(await Promise.all([agent.diff(), agent.diff(), agent.diff()])).toEqual([diff, diff, diff]);
  });

  test('a diff past its limit keeps its names and counts', async () => {
    const agent = await finished(await createRig(), 'seq 200000 > big.txt; echo small > small.txt');
    const diff = await agent.diff(10_000);
    expect(diff.stats).toEqual({ files: 2, additions: 200_001, deletions: 0 });
    expect(diff.files.map((file) => file.omitted)).toEqual(['too_large', 'too_large']);
  });

  test("the agent's commits are kept, and what it left is committed as the owner", async () => {
    const rig = await createRig();
    const agent = await finished(rig, 'echo a > a; git add a; git commit -qm "Add a"; echo b > b');
    const { commit } = await agent.publish();
    expect(subjects(rig)).toEqual(['Publish', 'Add a', 'Start']);
    expect(rig.git('log', '-1', '--format=%an <%ae>', BRANCH)).toBe('Run "The" Owner <owner@example.com>');
    expect((await agent.publish()).commit).toBe(commit);
  });

  test('no empty commit is made', async () => {
    const rig = await createRig();
    expect((await (await finished(rig, 'true')).publish()).commit).toBe(rig.base);
    await (await finished(rig, 'echo a > a; git add a; git commit -qm "Add a"')).publish();
    expect(subjects(rig)).toEqual(['Add a', 'Start']);
  });

  test.each([
    ['switched to the base branch', 'git checkout -q main; git commit -qm Own --allow-empty'],
    ['detached HEAD', 'git checkout -q --detach'],
    ['began an unrelated history', 'git checkout -q --orphan other; git commit -qm Unrelated'],
    ['removed .git', 'rm -rf .git'],
    ['made .git a link', 'rm -rf .git; ln -s /aether/objects .git'],
    ['broke its configuration and index', 'echo "[[" > .git/config; echo junk > .git/index'],
    ['left a lock', 'touch .git/index.lock'],
    ['told git to assume no change', 'git update-index --assume-unchanged readme.txt'],
    ['pointed git at another folder', 'git config core.worktree /tmp'],
  ])('the checkout is published though the agent %s', async (_, script) => {
    const rig = await createRig();
    const agent = await finished(rig, `${script}; echo two > readme.txt; echo new > new.txt`);
    expect((await agent.diff()).stats.files).toBe(2);
    await agent.publish();
    expect(changes(rig)).toEqual(['A\tnew.txt', 'M\treadme.txt']);
    expect(rig.git('merge-base', 'main', BRANCH)).toBe(rig.base);
    expect(rig.git('rev-parse', 'main')).toBe(rig.base);
  });

  test('commits on the branch stay in its history when the agent has left it', async () => {
    const rig = await createRig();
    const script = `echo a > a; git add a; git commit -qm 'On the branch'
    git checkout -q main; echo b > b; git add b; git commit -qm Elsewhere`;
    await (await finished(rig, script)).publish();
    expect(subjects(rig).sort()).toEqual(['Elsewhere', 'On the branch', 'Publish', 'Start']);
    expect(changes(rig)).toEqual(['A\tb']);
  });

  test('work on another branch or in a stash stays in the history, and out of the files', async () => {
    const rig = await createRig();
    const script = `git switch -qc merged; echo m > m; git add m; git commit -qm Merged
    git switch -q -; git merge -q merged
    git switch -qc feature; echo side > side; git add side; git commit -qm Side; git switch -q -
    for word in older newer; do echo $word > readme.txt; git stash -q; done`;
    const { notices } = await (await finished(rig, script)).publish();
    expect(changes(rig)).toEqual(['A\tm']);
    expect(rig.git('log', '--first-parent', '--format=%s', BRANCH)).toBe('Publish\nMerged\nStart');
    const [side, ...stashes] = notices.join().match(/[0-9a-f]{12}/g) ?? [];
    expect(notices.join()).toContain(`feature (${side})`);
    expect(rig.git('show', `${side}:side`)).toBe('side');
    expect(stashes.map((stash) => rig.git('show', `${stash}:readme.txt`))).toEqual(['newer', 'older']);
  });

  test.each([
    ['on an orphan branch', 'git checkout -q --orphan other'],
    ['after a reset below the base', 'git reset -q --hard HEAD~'],
  ])('commits made %s are joined to the history, with a notice', async (_, script) => {
    const rig = await createRig({
      prepare: (dir) => git(dir, 'commit', '--message=Earlier') && stage(dir, 'b'),
    });
    const agent = await finished(rig, `${script}; echo a > a; git add a; git commit -qm Stray`);
    const { notices } = await agent.publish();
    expect(subjects(rig)).toContain('Stray');
    expect(rig.git('rev-parse', `${BRANCH}^1`)).toBe(rig.base);
    expect(changes(rig)).toContain('A\ta');
    expect(notices.join()).toContain('do not build on the base');
  });

  test('work in a worktree elsewhere stays in the history, or is named', async () => {
    const rig = await createRig();
    const script = `git worktree add -q --detach /tmp/side; git worktree add -q --detach ~/far
    (cd /tmp/side; echo a > a; git add a; git commit -qm Side; echo loose > loose)
    (cd ~/far; git commit -qm Far --allow-empty; echo loose > loose)`;
    const { notices } = await (await finished(rig, script)).publish();
    expect(changes(rig)).toEqual(['']);
    expect(subjects(rig)).toEqual(expect.arrayContaining(['Side', 'Far']));
    const saved = /tmp\/side \((\w+)\)/.exec(notices.join())?.[1];
    expect(rig.git('show', `${saved}:loose`)).toBe('loose');
    expect(notices.join()).toContain('not published: /home/agent/far');
  });

  test('with a damaged history, the files can still be published', async () => {
    const rig = await createRig();
    const agent = await finished(
      rig,
      `echo a > a; git add a; git commit -qm A; blob=$(git rev-parse HEAD:a); git rm -q a; git commit -qm B
    rm -f .git/objects/\${blob:0:2}/\${blob:2}; echo b > b`,
    );
    await expect(agent.publish()).rejects.toMatchObject({ code: 'git_failed' });
    await agent.publish(false);
    expect(changes(rig)).toEqual(['A\tb']);
  });

  test('no hook, monitor, filter or diff program of the agent is ever run', async () => {
    const rig = await createRig();
    const agent = await finished(
      rig,
      `printf '#!/bin/sh\\ntouch /workspace/ran; echo spoiled' > /tmp/script; chmod +x /tmp/script
    for hook in pre-commit post-commit post-index-change reference-transaction; do cp /tmp/script .git/hooks/$hook; done
    mkdir -p ~/.local/bin; cp /tmp/script ~/.local/bin/git
    for key in core.fsmonitor filter.x.clean diff.x.textconv diff.external; do
      /usr/bin/git config $key /tmp/script; /usr/bin/git config --global $key /tmp/script
    done
    echo '* filter=x diff=x' > .gitattributes; echo two > readme.txt`,
    );
    expect((await agent.diff()).files.at(-1)?.hunks[0]?.lines).toEqual(['-one', '+two']);
    await agent.publish();
    await agent.publish();
    expect(changes(rig)).toEqual(['A\t.gitattributes', 'M\treadme.txt']);
    expect(rig.git('show', `${BRANCH}:readme.txt`)).toBe('two');
  });

  test('ignored files stay out, unless the agent added them by force or the base has them', async () => {
    const files = { '.gitignore': 'node_modules\n*.log\n', 'kept.log': 'a\n', 'untracked.log': 'a\n' };
    const rig = await createRig({ files });
    const agent = await finished(
      rig,
      `mkdir -p node_modules/{1..5000}; touch node_modules/{1..5000}/index.js new.log secret
    echo patched > node_modules/7/index.js; git add -f node_modules/7/index.js
    echo secret >> .git/info/exclude; echo b > kept.log; git rm -q --cached untracked.log`,
    );
    const expected = ['M\tkept.log', 'A\tnode_modules/7/index.js', 'D\tuntracked.log'];
    expect((await agent.diff()).files.map((file) => file.path)).toEqual(
      expected.map((line) => line.slice(2)),
    );
    await agent.publish();
    expect(changes(rig)).toEqual(expected);
    expect(rig.git('show', `${BRANCH}:node_modules/7/index.js`)).toBe('patched');
  });

  test('the diff follows ignore rules as they change, and keeps no old copies of a growing file', async () => {
    const rig = await createRig();
    const agent = await rig.launch('echo a > build.log; echo ready; sleep 600');
    await until(async () => (await agent.recording()).includes('ready'));
    const sandbox = join(rig.dataDir, 'sandboxes', agent.id);
    const paths = async () => (await agent.diff()).files.map((file) => file.path);
    for (let round = 0; round < 5; round++) {
      appendFileSync(join(sandbox, 'checkout/build.log'), 'more\n');
      expect(await paths()).toEqual(['build.log']);
    }
    const stored = readdirSync(join(sandbox, 'state'), { recursive: true }).filter((path) =>
      /\w{38}$/.test(path),
    );
    expect(stored.length).toBeLessThan(5);
    writeFileSync(join(sandbox, 'checkout/.gitignore'), '*.log\n', { mode: 0o644 });
    expect(await paths()).toEqual(['.gitignore']);
  });

  test('line endings that the attributes forbid are not a change of the agent', async () => {
    const rig = await createRig({
      files: { 'old.bat': 'a\r\n', 'edited.bat': 'a\r\n' },
      prepare(dir) {
        writeFileSync(join(dir, '.gitattributes'), '*.bat text eol=crlf\n');
        git(dir, 'add', '.gitattributes');
      },
    });
    expect(rig.git('cat-file', '-s', 'main:old.bat')).toBe('3');
    await (await finished(rig, 'echo b >> edited.bat')).publish();
    expect(changes(rig)).toEqual(['M\tedited.bat']);
  });

  test('repositories inside the checkout, unreadable files and odd names are published as files', async () => {
    const rig = await createRig();
    const agent = await finished(
      rig,
      `git init -q app; echo a > app/a; git init -q app/inner; echo b > app/inner/b; git init -q empty
    git -C app/inner add b; git -C app/inner -c user.name=x -c user.email=x@example.com commit -qm B
    mkdir locked; echo c > locked/c; chmod 000 locked/c locked; mkfifo pipe; echo d > $'caf\\xe9'; ln -s /etc/passwd link`,
    );
    await agent.publish();
    expect(changes(rig)).toEqual(['A\tapp/a', 'A\tapp/inner/b', 'A\t"caf\\351"', 'A\tlink', 'A\tlocked/c']);
    expect(rig.git('show', `${BRANCH}:link`)).toBe('/etc/passwd');
  });

  test('a submodule that was moved but never fetched is published where the agent has it', async () => {
    const point = (digit: string) => [
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${digit.repeat(40)},lib`,
    ];
    const files = { '.gitmodules': '[submodule "lib"]\npath = lib\nurl = ../lib\n' };
    const rig = await createRig({ files, prepare: (dir) => git(dir, ...point('1')) });
    await (await finished(rig, `git ${point('2').join(' ')}`)).publish();
    expect(rig.git('rev-parse', `${BRANCH}:lib`)).toBe('2'.repeat(40));
  });

  test('submodules and LFS pointers are reported, and stay out of the commit', async () => {
    const rig = await createRig({
      files: {
        '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
        '.gitmodules': '[submodule "lib"]\n\tpath = lib\n\turl = ../lib\n',
        'model.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`,
        'readme.txt': 'one\n',
      },
      prepare: (dir) => git(dir, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib`),
    });
    const agent = await finished(rig, 'echo two > readme.txt');
    expect(agent.notices).toEqual([
      expect.stringMatching(/^Submodules.*: lib\.$/),
      expect.stringMatching(/LFS.*model\.bin/),
    ]);
    expect((await agent.publish()).notices).toEqual([]);
    expect(changes(rig)).toEqual(['M\treadme.txt']);

    const inside = await finished(rig, 'echo x > lib/x');
    expect((await inside.publish()).notices).toEqual([expect.stringMatching(/inside submodules.*: lib\.$/)]);
  });
});
