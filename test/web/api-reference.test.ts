import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { curlExample } from '../../src/web/api-docs/curl.ts';
import { fieldsOf, type OperationDoc, operationsOf, typeName } from '../../src/web/api-docs/openapi.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

let server: InProcessServer;
let documented: OperationDoc[];

beforeAll(async () => {
  server = await startTestServer();
  documented = operationsOf(await (await fetch(`${server.url}/swagger.json`)).json());
});
afterAll(() => server.stop());

/** The arguments that a shell would give to curl for an operation's example. */
async function argumentsOf(id) {
  const example = curlExample(
    documented.find((operation) => operation.id === id),
    'https://aether.example',
  );
  const script = `curl() { printf '%s\\n' "$@"; }\n${example}`;
  const { stdout } = await promisify(execFile)('/bin/sh', ['-c', script], {
    env: { AETHER_TOKEN: 'secret' },
  });
  return stdout.trim().split('\n');
}

test('every operation shows what it answers', () => {
  expect(documented.length).toBeGreaterThan(50);
  expect(documented.filter(({ answer }) => answer.length === 0)).toEqual([]);
});

test('an example holds the required fields, nested ones too, and survives a shell', async () => {
  expect(await argumentsOf('sharing.update')).toEqual([
    ...['-X', 'PATCH', 'https://aether.example/api/v1/resources/ID/sharing'],
    ...['-H', 'Authorization: Bearer secret', '-H', 'Content-Type: application/json'],
    ...['-d', '{"changes":[{"subjectId":"SUBJECT_ID","actions":["view"]}]}'],
  ]);
});

test('a public operation takes no token, and an upload sends a file', async () => {
  expect(await argumentsOf('auth.status')).toEqual(['https://aether.example/api/v1/auth/status']);
  expect((await argumentsOf('documents.import')).slice(-2)).toEqual(['--data-binary', '@FILE']);
});

test('the variants of a union are shown as one set of fields', () => {
  const variant = (kind, extra) => ({
    type: 'object',
    properties: { kind: { const: kind }, ...extra },
    required: ['kind', ...Object.keys(extra)],
  });
  const fields = fieldsOf({ oneOf: [variant('sql', { source: { type: 'string' } }), variant('rule', {})] });
  expect(fields.map(({ name, required, schema }) => [name, required, typeName(schema)])).toEqual([
    ['kind', true, '"sql" | "rule"'],
    ['source', false, 'string'],
  ]);
});
