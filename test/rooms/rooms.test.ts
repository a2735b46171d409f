import { once } from 'node:events';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import * as Y from 'yjs';
import { NOTEBOOK_SCHEMA_VERSION } from '../../src/common/notebooks/model.ts';
import { decodeServerFrame, encodeClientFrame } from '../../src/common/rooms/frames.ts';
import { visitorsOf } from '../../src/common/rooms/presence.ts';
import { MINUTE } from '../../src/server/platform/index.ts';
import { addMember, firstAdmin, type Person, share, socketOf } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { createText, joinText, memoryOutbox, storedText, textIn } from './typists.ts';

const SOON = { timeout: 15_000 };

describeOnEachStore('a room', (store) => {
  let server: InProcessServer;
  let owner: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store, env: { AETHER_LOG_LEVEL: 'silent' } });
    owner = await firstAdmin(server);
    member = await addMember(owner);
  });
  afterAll(() => server.stop());

  async function join(...args: Parameters<typeof joinText>) {
    const typist = await joinText(...args);
    onTestFinished(() => typist.client.close());
    return typist;
  }

  async function sharedText(source = '') {
    const id = await createText(owner, source);
    await share(owner, id, member, ['view', 'edit']);
    return id;
  }

  /** A client that sends whatever bytes it is given. */
  async function rawClient(id: string, epoch = '') {
    const socket = socketOf(member, `/rooms/${id}`);
    const doc = new Y.Doc();
    const frames = [];
    socket.on('message', (bytes) => frames.push(decodeServerFrame(new Uint8Array(bytes))));
    const closed = once(socket, 'close').then(([code]) => code);
    await once(socket, 'open');
    socket.send(
      encodeClientFrame({
        type: 'hello',
        schemaVersion: NOTEBOOK_SCHEMA_VERSION,
        epoch,
        clientId: 1,
        stateVector: Y.encodeStateVector(doc),
      }),
    );
    await Promise.race([once(socket, 'message'), closed]);
    if (frames[0]?.type === 'welcome') Y.applyUpdate(doc, frames[0].update);
    const updates: Uint8Array[] = [];
    doc.on('update', (update) => updates.push(update));
    const send = (update: Uint8Array) => socket.send(encodeClientFrame({ type: 'update', id: 1, update }));
    return {
      socket,
      doc,
      updates,
      send,
      closed,
      refusal: () => frames.find(({ type }) => type === 'refused')?.error,
    };
  }

  /** Makes a table unreachable, as a failing store would. */
  async function withTableAway(table: string, meanwhile: () => Promise<void>) {
    const rename = (from: string, to: string) =>
      sql`alter table ${sql.table(from)} rename to ${sql.table(to)}`.execute(server.platform.store.db);
    await rename(table, 'away');
    await meanwhile().finally(() => rename('away', table));
  }

  test("shows each person the other's typing, the API's edits and who is there", async () => {
    const id = await sharedText();
    const [first, second] = [await join(owner, id), await join(member, id)];
    first.type('one ');
    await expect.poll(second.read, SOON).toBe('one ');
    const [{ id: cellId }] = (await owner.api.notebooks.get({ id })).cells;
    await owner.api.cells.update({ id, cellId, source: 'one two' });
    await expect.poll(() => [first.read(), second.read()], SOON).toEqual(['one two', 'one two']);

    second.awareness.setLocalState({ cursor: 3, user: { id: owner.id, name: 'Somebody else' } });
    await expect
      .poll(() => first.awareness.getStates().get(second.awareness.clientID), SOON)
      .toEqual({ cursor: 3, user: { id: member.id, name: member.name } });
    second.client.close();
    await expect.poll(() => visitorsOf(first.awareness), SOON).toEqual([]);
  });

  test('holds its text once after restarts, for old clients and new', async () => {
    const id = await sharedText('select 1');
    const old = await join(owner, id);
    for (const suffix of ['', ', 2', ', 3']) {
      await server.restart();
      if (suffix) old.type(suffix);
      await old.client.until(({ connection, saved }) => connection === 'online' && saved);
    }
    expect([old.read(), (await join(member, id)).read()]).toEqual(['select 1, 2, 3', 'select 1, 2, 3']);
  });

  test('neither acknowledges nor relays what it could not store, and takes it once it can, across a reload', async () => {
    const id = await sharedText();
    const outbox = memoryOutbox();
    const [writer, reader] = [await join(owner, id, { outbox }), await join(member, id)];
    await withTableAway('room_updates', async () => {
      writer.type('kept');
      await writer.client.until(({ connection }) => connection === 'offline');
      expect([writer.client.getState().saved, reader.read()]).toEqual([false, '']);
      writer.client.close();
    });
    expect(await storedText(owner, id)).toBe('');
    const reloaded = await join(owner, id, { outbox });
    await reloaded.client.whenSaved();
    await expect.poll(() => [reloaded.read(), reader.read()], SOON).toEqual(['kept', 'kept']);
    expect((await outbox.load()).entries).toEqual([]);
  });

  test('hands back text whose place someone else removed before it arrived, but not text that its author deleted', async () => {
    const id = await sharedText();
    const outbox = memoryOutbox();
    const offline = await join(member, id, { outbox });
    await withTableAway('room_updates', async () => {
      offline.type('typed offline');
      offline.type(' typo');
      offline.text().delete('typed offline'.length, ' typo'.length);
      offline.client.close();
    });
    await owner.api.cells.delete({ id, cellId: (await owner.api.notebooks.get({ id })).cells[0].id });
    const { client } = await join(member, id, { outbox });
    await client.whenSaved();
    expect(client.getState().refusal).toMatchObject({ text: 'typed offline', error: { code: 'conflict' } });
  });

  test('is never offered blank when it fails to load', async () => {
    const id = await sharedText('stored');
    await server.restart();
    await withTableAway('room_snapshots', async () => {
      expect(await (await rawClient(id)).closed).toBe(4500);
    });
    expect((await join(owner, id)).read()).toBe('stored');
  });

  test('trims its log behind a snapshot, and loses nothing by it', async () => {
    const id = await sharedText();
    const typist = await join(owner, id);
    for (let n = 0; n < 80; n++) {
      typist.type(`${n}`.padEnd(4000, '.'));
      await typist.client.whenSaved();
    }
    await server.restart();
    const log = await server.platform.store.db
      .selectFrom('room_updates')
      .select('seq')
      .where('room_id', '=', id)
      .execute();
    expect(log.length).toBeLessThan(70);
    expect(await storedText(owner, id)).toBe(typist.read());
  });

  describe('refuses', () => {
    test('an edit that breaks the schema, to its sender alone, who keeps the text and can go on', async () => {
      const id = await sharedText();
      const outbox = memoryOutbox();
      const [good, bad] = [await join(owner, id), await join(member, id, { outbox })];
      const goodDoc = good.client.getState().shared.doc;
      good.type('a');
      good.type('b');
      bad.type('my words\r');
      const { refusal } = await bad.client.until((state) => state.refusal && state.shared);
      expect(refusal).toMatchObject({ text: 'my words\r', error: { code: 'edit_refused' } });
      expect(await outbox.load()).toEqual({ entries: [], refusal });
      await expect.poll(bad.read, SOON).toBe('ab');
      bad.type('c');
      await expect.poll(good.read, SOON).toBe('abc');
      expect(good.client.getState().shared.doc).toBe(goodDoc);
      expect(await storedText(owner, id)).toBe('abc');
    });

    test('a damaged update, and one whose predecessor is missing, which does not slip in later', async () => {
      const id = await sharedText();
      const [damaged, early, late] = [await rawClient(id), await rawClient(id), await rawClient(id)];
      for (const words of ['first', 'second']) textIn(early.doc).insert(textIn(early.doc).length, words);
      damaged.send(early.updates[0].slice(0, -3));
      early.send(early.updates[1]);
      await Promise.all([damaged.closed, early.closed]);
      expect([damaged.refusal().code, early.refusal().code]).toEqual(['edit_refused', 'edit_refused']);
      late.send(early.updates[0]);
      await expect.poll(() => storedText(owner, id), SOON).toBe('first');
      late.socket.send(Uint8Array.of(200, 1, 2));
      expect(await late.closed).toBe(4400);
    });

    test('to rebuild itself for one person without end', async () => {
      const id = await sharedText();
      for (let n = 0; n < 10; n++) {
        const { doc, updates, send, closed } = await rawClient(id);
        doc.getMap('smuggled').set('n', n);
        send(updates[0]);
        await closed;
      }
      expect(await (await rawClient(id)).closed).toBe(4429);
      await join(owner, id);
      await server.advance(MINUTE);
      await join(member, id);
    });

    test("a viewer's edits, and follows changes of access as they happen", async () => {
      const id = await sharedText();
      const typist = await join(member, id);
      await share(owner, id, member, ['view']);
      await typist.client.until(({ canEdit }) => !canEdit);
      const viewer = await rawClient(id);
      textIn(viewer.doc).insert(0, 'no');
      viewer.send(viewer.updates[0]);
      await viewer.closed;
      expect([viewer.refusal().code, await storedText(owner, id)]).toEqual(['forbidden', '']);
      await share(owner, id, member, null);
      expect(await typist.client.until(({ error }) => error)).toMatchObject({
        connection: 'closed',
        error: { code: 'not_found' },
      });
    });

    test('a client of another schema, or of another past', async () => {
      const id = await sharedText();
      await expect(joinRoom(member, id, NOTEBOOK_SCHEMA_VERSION + 1)).rejects.toMatchObject({
        code: 'outdated_client',
      });
      expect((await rawClient(id, 'an earlier epoch')).refusal().code).toBe('conflict');
    });
  });
});
