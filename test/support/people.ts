import { WebSocket } from 'ws';
import type { Action } from '../../src/common/access/actions.ts';
import { newId } from '../../src/common/ids.ts';
import type { Me, Role } from '../../src/common/operations/accounts.ts';
import { type Api, createClient } from '../../src/common/operations/client.ts';
import { routesOf } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';
import type { TestServer } from './servers.ts';

export const PASSWORD = 'a password for tests';

/** A signed-in member, with a personal token and the typed client. */
export interface Person extends Me {
  url: string;
  token: string;
  /** The `name=value` of their browser sign-in. */
  cookie: string;
  api: Api;
}

export function clientOf(url: string, token?: string) {
  return createClient(
    { url, headers: token ? { authorization: `Bearer ${token}` } : {} },
    routesOf(operations),
  );
}

/** Joins by a link, as its page does. */
export async function joinBy(
  link: string,
  who: { name: string; email?: string; orgName?: string },
): Promise<Person> {
  const { origin: url, hash } = new URL(link);
  const email =
    who.email ?? `${who.name.toLowerCase().replace(/\W+/g, '.')}.${newId().slice(-5)}@example.com`;
  const response = await fetch(`${url}/api/v1/invites/accept`, {
    method: 'POST',
    body: JSON.stringify({ ...who, email, password: PASSWORD, secret: hash.slice(1) }),
  });
  if (!response.ok) throw new Error(await response.text());
  const cookie = response.headers.get('set-cookie')?.split(';')[0] as string;
  const { token } = await createClient({ url, headers: { cookie } }, routesOf(operations)).tokens.create({
    name: 'Tests',
  });
  return { ...((await response.json()) as Me), url, token, cookie, api: clientOf(url, token) };
}

/** The first admin of a new server, who is also its platform admin. */
export function firstAdmin(server: TestServer) {
  return joinBy(server.setupLink as string, {
    name: 'First Admin',
    email: 'admin@example.com',
    orgName: 'Example',
  });
}

export async function addMember(admin: Person, name = 'Second Member', role: Role = 'member') {
  return joinBy((await admin.api.invites.create({ role })).link, { name });
}

/** The admin of a new org on the same server. */
export async function addOutsider(platformAdmin: Person) {
  return joinBy((await platformAdmin.api.orgs.create({ name: 'Elsewhere' })).link, { name: 'Outside Admin' });
}

/** The same person, talking to another server of the same installation. */
export function via(server: Pick<TestServer, 'url'>, person: Person): Person {
  return { ...person, url: server.url, api: clientOf(server.url, person.token) };
}

/** Sets one entry, or with null removes it. */
export function share(by: Person, id: string, subject: { id: string }, actions: Action[] | null) {
  return by.api.sharing.update({ id, changes: [{ subjectId: subject.id, actions }] });
}

/** `path` follows /api/v1/socket. */
export function socketOf(person: Pick<Person, 'url' | 'token'>, path: string) {
  return new WebSocket(`${person.url.replace('http', 'ws')}/api/v1/socket${path}`, {
    headers: { authorization: `Bearer ${person.token}` },
  });
}
