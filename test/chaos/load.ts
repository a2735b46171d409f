// Mixed work through the balancer. Each kind remembers what it was told, and can check that against what is stored.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { databaseOf, notebookOf } from '../notebooks/rig.ts';
import { createText, joinText, storedText } from '../rooms/typists.ts';
import { createWorkspace, ended } from '../runs/launching.ts';
import type { Person } from '../support/people.ts';

interface Work {
  pauseMs: number;
  /** Does one piece of work, which `mark` names. Resolving is the acknowledgement. */
  perform(mark: string): Promise<unknown>;
  /** The marks of all that was done, once for each time. */
  found(): Promise<string[]>;
  close?(): void;
}

const marksIn = (text: string) => text.match(/m\d+m/g) ?? [];

async function editing(person: Person, id: string): Promise<Work> {
  const editor = await joinText(person, id);
  const own = new Set<string>();
  return {
    pauseMs: 40,
    async perform(mark) {
      own.add(mark);
      editor.type(`${mark} `);
      await editor.client.whenSaved();
    },
    async found() {
      const stored = await storedText(person, id);
      await expect.poll(editor.read).toBe(stored);
      return marksIn(stored).filter((mark) => own.has(mark));
    },
    close: () => editor.client.close(),
  };
}

async function filing({ api }: Person): Promise<Work> {
  const { id } = await api.folders.create({ name: 'Filed' });
  return {
    pauseMs: 100,
    perform: (name) => api.folders.create({ name, folderId: id }),
    async found() {
      const names = [];
      for (let cursor: string | null | undefined; cursor !== null; ) {
        const page = await api.resources.list({ parentId: id, limit: 500, cursor });
        names.push(...page.items.map(({ name }) => name));
        cursor = page.nextCursor;
      }
      return names;
    },
  };
}

function querying({ api }: Person): Work {
  const ids: string[] = [];
  return {
    pauseMs: 300,
    perform: async (mark) => ids.push((await api.queries.execute({ sql: `select '${mark}'` })).result.id),
    async found() {
      const marks = [];
      for (const id of ids) marks.push((await api.results.rows({ id })).rows[0][0]);
      return marks;
    },
  };
}

/** Cells that write to a database of the test's, which no fault touches. */
async function inserting(person: Person): Promise<Work> {
  const database = await databaseOf(person);
  await database.ask('create table marks (mark text)');
  return {
    pauseMs: 300,
    async perform(mark) {
      const [output] = await (
        await notebookOf(person, database.cell(`insert into marks values ('${mark}')`))
      ).run();
      if (output.state !== 'succeeded') throw Object.assign(new Error(), output.error);
    },
    found: async () => (await database.ask('select mark from marks')).map(({ mark }) => mark),
  };
}

async function launching(person: Person, dataDir: string): Promise<Work> {
  const { id: workspaceId } = await createWorkspace(person);
  const headless = ['bash', '-c', 'echo $1 >> ~/marks && echo $1 > mark.txt', 'bash', '{task}'];
  const { id: agentId } = await person.api.agents.create({ name: 'Marker', headless });
  const file = join(dataDir, 'homes', person.id, 'marks');
  return {
    pauseMs: 500,
    async perform(task) {
      const run = await person.api.runs.create({ workspaceId, agentId, task });
      const { state, problem } = await patiently(() => ended(person, run));
      // A run that could not go on must say so, with its cause.
      if (state !== 'completed') throw Object.assign(new Error(problem.message), { code: 'run_failed' });
    },
    async found() {
      const { items } = await person.api.runs.list({ workspaceId, limit: 500 });
      for (const run of items) await ended(person, run);
      for (const { id, name } of items.filter(({ state }) => state === 'completed'))
        expect(JSON.stringify(await person.api.runs.diff({ id }))).toContain(name);
      return existsSync(file) ? marksIn(readFileSync(file, 'utf8')) : [];
    },
  };
}

/** Asks again for as long as the answer is that the service is away. */
export async function patiently<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (error.code !== 'unavailable') throw error;
      await delay(100);
    }
  }
}

export async function startLoad(person: Person, dataDir: string, random: (bound: number) => number) {
  const text = await createText(person);
  const works = {
    editing: await editing(person, text),
    'editing too': await editing(person, text),
    filing: await filing(person),
    querying: querying(person),
    inserting: await inserting(person),
    launching: await launching(person, dataDir),
  };
  const kinds = Object.entries(works).map(([name, work]) => ({ name, work, acknowledged: [] as string[] }));
  const errors: { kind: string; code: string; message: string }[] = [];
  let [marks, isOver] = [0, false];

  const loops = kinds.map(async ({ name, work, acknowledged }) => {
    while (!isOver) {
      const mark = `m${marks++}m`;
      await work.perform(mark).then(
        () => acknowledged.push(mark),
        ({ code, message }) => errors.push({ kind: name, code, message }),
      );
      await delay(random(2 * work.pauseMs));
    }
  });

  return {
    /** Those since it was last asked. */
    takeErrors: () => errors.splice(0),
    /** Resolves once every kind of work that begins from now on has succeeded. */
    async untilServed() {
      const from = marks;
      const isServed = ({ acknowledged }) => Number(acknowledged.at(-1)?.slice(1, -1)) >= from;
      const unserved = () => kinds.filter((kind) => !isServed(kind)).map(({ name }) => name);
      await expect.poll(unserved, { timeout: 60_000 }).toEqual([]);
    },
    async expectNothingLostOrRepeated() {
      isOver = true;
      await Promise.all(loops);
      for (const { name, work, acknowledged } of kinds) {
        const found = await work.found();
        expect(
          acknowledged.filter((mark) => !found.includes(mark)),
          `lost in ${name}`,
        ).toEqual([]);
        expect(
          found.filter((mark, at) => found.indexOf(mark) !== at),
          `repeated in ${name}`,
        ).toEqual([]);
      }
      return kinds.map(({ acknowledged }) => acknowledged.length);
    },
    stop() {
      isOver = true;
      for (const { work } of kinds) work.close?.();
    },
  };
}
