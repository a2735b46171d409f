import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { PASSWORD, type Person } from '../support/people.ts';

/** Unlike `fetch`, this can set Host and the address to connect from. Each call has a connection of its own. */
export function open(url: string, options: RequestOptions = {}) {
  return (url.startsWith('https:') ? https : http).request(url, { agent: false, ...options });
}

export async function send(url: string, options: RequestOptions = {}, body?: object) {
  const request = open(url, { method: body ? 'POST' : 'GET', ...options }).end(body && JSON.stringify(body));
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export function signIn({ url, email }: Person, options: RequestOptions, password = PASSWORD) {
  return send(`${url}/api/v1/auth/sign-in`, options, { email, password });
}

export async function addressOfLastSignIn(admin: Person) {
  return (await admin.api.audit.list({ operation: 'auth.signIn', limit: 1 })).items[0].details.address;
}
