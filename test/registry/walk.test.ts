// Every operation, over HTTP, on real resources: who may call it, and what it does with bad input.
import { readdirSync } from 'node:fs';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ERROR_STATUS } from '../../src/common/errors.ts';
import { newId } from '../../src/common/ids.ts';
import { callEndpoint } from '../../src/common/operations/client.ts';
import {
  API_PREFIX,
  allOperations,
  endpointOf,
  type Operation,
} from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';
import { coreOf } from '../../src/common/operations/text-fields.ts';
import { tablesOfData } from '../../src/server/platform/index.ts';
import { expectInert } from '../https/inert.ts';
import { startGitHub } from '../support/github/stand-in.ts';
import { addMember, addOutsider, firstAdmin, type Person, share } from '../support/people.ts';
import { startSmtp } from '../support/receivers.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import type { Example, Prepared, World } from './example.ts';

const files = readdirSync(`${import.meta.dirname}/examples`);
const examples: Example[] = (
  await Promise.all(files.map((file) => import(`./examples/${file.replace('.ts', '')}.ts`)))
).flatMap((file) => file.examples);

test('every operation has an example', () => {
  const covered = examples.map(({ operation }) => operation.name);
  expect(
    allOperations(operations)
      .map(({ name }) => name)
      .filter((name) => !covered.includes(name)),
  ).toEqual([]);
});

describeOnEachStore(
  'the registry',
  (store) => {
    // What an operation needs, and how its input is parsed, is the same on each store. test/access tries the rule on both.
    const triesRefusals = store === 'sqlite';
    let world: World;
    let outsider: Person;
    let tables: { name: string }[] | undefined;
    beforeAll(async () => {
      const github = await startGitHub();
      const smtp = await startSmtp();
      const env = {
        ...smtp.env,
        ...github.env,
        AETHER_ALLOWED_HOSTS: '127.0.0.1,127.0.0.9',
        AETHER_TOOL_ALLOWED_DOMAINS: '127.0.0.1',
        AETHER_MCP_OAUTH_ENABLED: 'true',
        AETHER_CH_TABLE_PERMISSIONS: 'true',
      };
      const server = await startTestServer({ store, env });
      const admin = await firstAdmin(server);
      world = { server, github, smtp, admin, member: await addMember(admin) };
      outsider = await addOutsider(admin);
      await outsider.api.auth.setAdminMode({ on: true });
    });
    afterAll(() => world.server.stop().then(world.github.stop).then(world.smtp.stop));

    function call(
      operation: Operation,
      { input, body }: Pick<Prepared<Operation>, 'input' | 'body'>,
      token?: string,
    ) {
      const server = { url: world.server.url, headers: token ? { authorization: `Bearer ${token}` } : {} };
      return callEndpoint(server, endpointOf(operation), input, { body });
    }
    const codeOf = (answer: Promise<unknown>) =>
      answer.then(
        () => 'succeeded',
        (error) => error.code,
      );

    const statusOf = (answer: Promise<unknown>) =>
      answer.then(
        () => 200,
        (error) => error.status,
      );

    /** Gives `member` the example's entries, less one action. Every action needs `view`, so without it the entry goes. */
    async function grant(
      { allowed, whenGranted }: Prepared<Operation>,
      withheld?: { id: string; action: string },
    ) {
      for (const { id, actions } of Array.isArray(allowed) ? allowed : []) {
        const given = actions.filter((action) => id !== withheld?.id || action !== withheld.action);
        await share(world.admin, id, world.member, given.includes('view') ? given : null);
      }
      await whenGranted?.();
    }

    /** A fresh token, because one of the operations is signing out. */
    async function tokenOfAllowed({ allowed, session }: Prepared<Operation>) {
      if (session) return session;
      if (allowed === 'anyone') return undefined;
      const caller = allowed === 'member' || Array.isArray(allowed) ? world.member : world.admin;
      return (await caller.api.tokens.create({ name: 'One call' })).token;
    }

    async function auditCount(operation: Operation) {
      const { items } = await world.admin.api.audit.list({ operation: operation.name, limit: 500 });
      return items.filter(({ outcome }) => outcome === 'done').length;
    }

    /** Every row that a request could change. Audit entries are meant to grow, and the rest moves with background work. */
    async function contentsOfStore() {
      const { db } = world.server.platform.store;
      const moving =
        /^(audit_entries|agent_installations|deliveries|jobs|leases|servers|runs?(_|$)|github_|inbox_items|room_passages|warehouses$|warehouse_(users|ledgers))/;
      const contents = {};
      tables ??= await tablesOfData(db);
      for (const { name } of tables.filter((table) => !moving.test(table.name))) {
        const { rows } = await sql`select * from ${sql.table(name)}`.execute(db);
        contents[name] = rows
          .map(({ version: _, updated_at: __, last_used_at: ___, ...row }) => JSON.stringify(row))
          .sort();
      }
      return contents;
    }

    /** A mission that a call has set going would change the store under the next example. */
    async function comeToRest(id: string) {
      await expect.poll(async () => (await world.admin.api.missions.get({ id })).working).toBe(false);
    }

    async function expectRefusals(operation: Operation, prepared: Prepared<Operation>) {
      const { allowed } = prepared;
      if (allowed === 'anyone') return;
      expect(await codeOf(call(operation, prepared)), 'signed out').toBe('unauthenticated');
      expect(await codeOf(call(operation, prepared, 'aether_tok_unknown')), 'with an unknown token').toBe(
        'unauthenticated',
      );
      if (allowed === 'member') return;
      // An admin of another org may make the same call about their own, unless it names something of ours.
      if (allowed !== 'orgAdmin' || endpointOf(operation).pathFields.length > 0) {
        expect(await statusOf(call(operation, prepared, outsider.token)), 'from another org').toBe(
          allowed === 'platformAdmin' ? 403 : 404,
        );
      }
      if (Array.isArray(allowed)) return;
      expect(await statusOf(call(operation, prepared, world.member.token)), 'as a plain member').toBe(
        allowed === 'owner' ? 404 : 403,
      );
    }

    async function expectEachActionNeeded(
      operation: Operation,
      prepared: Prepared<Operation>,
      prepareAgain: () => Promise<Prepared<Operation>>,
    ) {
      if (!Array.isArray(prepared.allowed)) return;
      for (const [index, { actions }] of prepared.allowed.entries()) {
        for (const action of actions) {
          // What follows a grant, such as trashing, can be done only once.
          const tried = prepared.whenGranted ? await prepareAgain() : prepared;
          await grant(tried, { id: tried.allowed[index].id, action });
          expect(await codeOf(call(operation, tried, world.member.token)), `without ${action}`).toBe(
            action === 'view' ? 'not_found' : 'forbidden',
          );
        }
      }
    }

    async function expectBadInputRefused(
      operation: Operation,
      prepared: Prepared<Operation>,
      token?: string,
    ) {
      const { method, path, pathFields, fieldsIn } = endpointOf(operation);
      const changed = (fields: object) =>
        call(operation, { ...prepared, input: { ...prepared.input, ...fields } }, token);
      const naming = (field: string) => ({ code: 'invalid_input', message: expect.stringContaining(field) });

      await expect(changed({ noSuchField: 1 })).rejects.toMatchObject(naming('noSuchField'));
      for (const [field, schema] of Object.entries(operation.input.shape)) {
        // In a path or a query string everything is text, so text has no wrong type there.
        const isText = coreOf(schema)._zod.def.type === 'string';
        if (isText && (fieldsIn === 'query' || pathFields.includes(field))) continue;
        await expect(changed({ [field]: [[null]] }), `${field} of a wrong type`).rejects.toMatchObject(
          naming(field),
        );
      }
      if (operation !== operations.inbox.requestAccess) {
        for (const field of pathFields.filter((name) => /^id$|Id$/.test(name)))
          expect(await codeOf(changed({ [field]: newId() })), `an unknown ${field}`).toBe('not_found');
      }
      if (fieldsIn !== 'body') return;

      const url =
        world.server.url + API_PREFIX + path.replace(/\{(\w+)\}/g, (_, field) => prepared.input[field]);
      const oversized = `{"a":"${'x'.repeat(operation.maxBodyBytes ?? 2 ** 20)}"}`;
      for (const [body, code] of [
        ['{"cut": "sho', 'malformed_json'],
        [oversized, 'too_large'],
      ]) {
        const response = await fetch(url, {
          method,
          body,
          headers: token ? { authorization: `Bearer ${token}` } : {},
        });
        expect([response.status, (await response.json()).error.code]).toEqual([ERROR_STATUS[code], code]);
      }
    }

    if (store === 'sqlite') {
      test('no operation answers with a file that a browser would run', async () => {
        const files = examples.filter(({ operation }) => operation.output === 'file');
        expect(files.length).toBeGreaterThan(8);
        for (const { operation, prepare } of files) {
          const prepared = await prepare(world);
          await grant(prepared);
          const answer = (await call(operation, prepared, await tokenOfAllowed(prepared))) as Response;
          expectInert(answer, operation.name);
          await answer.arrayBuffer();
        }
      });
    }

    describe.each(examples.map((given) => [given.operation.name, given] as const))(
      '%s',
      (_, { operation, prepare }) => {
        test(`${triesRefusals ? 'is refused to everyone else and for bad input, changing nothing, and ' : ''}succeeds when granted`, async () => {
          const prepared = await prepare(world);
          if (triesRefusals) await expectEachActionNeeded(operation, prepared, () => prepare(world));
          await grant(prepared);
          const token = await tokenOfAllowed(prepared);
          await world.server.advance(0);

          if (triesRefusals) {
            const before = await contentsOfStore();
            await expectRefusals(operation, prepared);
            await expectBadInputRefused(operation, prepared, token);
            expect(await contentsOfStore()).toEqual(before);
          }

          const audited = await auditCount(operation);
          const answer = await call(operation, prepared, token);
          if (operation.output === 'file') await (answer as Response).arrayBuffer();
          else
            expect(operation.output.parse(answer), 'an answer with just what the contract declares').toEqual(
              answer,
            );
          if (/^(PUT|PATCH|DELETE)/.test(operation.route))
            expect(await auditCount(operation), 'audit entries').toBe(audited + 1);
          if (operation.output === operations.missions.get.output) await comeToRest(answer.id);
        });
      },
    );
  },
  ['git', 'gh', 'openssl', 'ssh', 'bubblewrap'],
);
