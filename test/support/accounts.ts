import { setTimeout as pause } from 'node:timers/promises';
import { createClient } from '../../src/common/operations/client.ts';
import { routesOf } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';

export function browserOf({ url, cookie }: { url: string; cookie: string }) {
  return createClient({ url, headers: { cookie } }, routesOf(operations));
}

export function secretOf({ link }: { link: string }) {
  return new URL(link).hash.slice(1);
}

/** Does `ask`, and gives the link in the mail that then reaches an address. */
export async function mailedLink(smtp, email: string, ask: () => Promise<unknown>) {
  const before = smtp.mails.length;
  await ask();
  const find = () => smtp.mails.slice(before).find(({ recipients }) => recipients.includes(email));
  const signal = AbortSignal.timeout(30_000);
  while (!find()) await pause(20, undefined, { signal });
  return { link: find().text.match(/http\S+#\S+/)[0] };
}
