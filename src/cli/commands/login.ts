import { spawn } from 'node:child_process';
import { hostname } from 'node:os';
import type { Command } from 'commander';
import { AetherError, hasCode } from '../../common/errors.ts';
import { apiOf } from '../connection.ts';
import { ask, readStdin } from '../input.ts';
import { printAnswer, printable, say, wantsJson } from '../output.ts';
import { pollUntil } from '../polling.ts';
import { forgetLogin, savedLogin, saveLogin, serverUrl } from '../saved-login.ts';

interface LoginOptions {
  email?: string;
  org?: string;
  passwordStdin?: true;
  tokenStdin?: true;
}

export function addLoginCommands(program: Command): void {
  program
    .command('login')
    .description('Sign in to a server through the browser, and save the login')
    .argument('[url]', 'the server (default: the last one, or the one on this machine)')
    .option('--email <email>', 'sign in with this address and its password instead')
    .option(
      '--org <name>',
      "which of your orgs (default: the browser's, or with --email the one joined last)",
    )
    .option('--password-stdin', 'read the password from the standard input')
    .option('--token-stdin', 'save the personal token on the standard input, and ask nothing')
    .action(login);

  program.command('logout').description('Revoke the saved login and forget it').action(logout);
}

async function login(givenUrl: string | undefined, options: LoginOptions, command: Command): Promise<void> {
  const url = await serverUrl(givenUrl);
  const token = await tokenFrom(url, options, command);
  const me = await (await apiOf({ url, token })).auth.me({});
  await saveLogin({ url, token });
  if (wantsJson(command)) printAnswer(command, me);
  else say(printable(`Logged in to ${url} as ${me.email}, in ${me.org.name}.`));
  if (!options.org && me.otherOrgs.length > 0)
    say(printable(`For ${me.otherOrgs.map((org) => org.name).join(' or ')}, log in with --org.`));
}

async function tokenFrom(url: string, options: LoginOptions, command: Command): Promise<string> {
  if (options.tokenStdin) return (await readStdin()).trim();
  if (options.email || options.passwordStdin) return tokenByPassword(url, options, command);
  return tokenByBrowser(url, options.org);
}

function tokenName(): string {
  return `aether login on ${hostname()}`;
}

async function tokenByBrowser(url: string, wantedOrg: string | undefined): Promise<string> {
  const { sessions } = await apiOf({ url });
  const { secret, code, url: page } = await sessions.startLogin({ name: tokenName() });
  if (wantedOrg)
    say(printable(`The login is for the org that the browser is in, so switch to ${wantedOrg} there.`));
  say(printable(`Open ${page}`));
  say(printable(`Allow the login there if it shows the code ${code}. Waiting…`));
  if (process.stdin.isTTY) openInBrowser(page);
  const answer = await pollUntil(
    () => sessions.collectLogin({ secret }),
    ({ token }) => token !== null,
  );
  const token = String(answer.token);
  const { auth } = await apiOf({ url, token });
  const { org } = await auth.me({});
  if (!wantedOrg || isNamed(org, wantedOrg)) return token;
  await auth.signOut({});
  throw new AetherError('conflict', `The browser is signed in to ${org.name}, not ${wantedOrg}.`, {
    remedy: 'Switch org there and log in again, or add --email to use your password.',
  });
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function openInBrowser(page: string): void {
  // The address is the server's word, and an opener would take a file or another program's scheme too.
  if (!/^https?:\/\//.test(page)) return;
  const { BROWSER } = process.env;
  const [opener = 'xdg-open', ...options] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
  spawn(opener, [...options, page], { stdio: 'ignore', detached: true })
    .on('error', () => say('No browser could be opened here. Any other device will do.'))
    .unref();
}

function isNamed({ id, name }: { id: string; name: string }, text: string): boolean {
  return id === text || name.toLowerCase() === text.toLowerCase();
}

async function tokenByPassword(url: string, options: LoginOptions, command: Command): Promise<string> {
  if (!process.stdin.isTTY && !(options.email && options.passwordStdin)) {
    command.error('error: with no terminal to ask at, give --email and --password-stdin, or --token-stdin');
  }
  const api = await apiOf({ url });
  // A wrong address should show before anyone types a password for it.
  await api.auth.status({});
  const email = options.email ?? (await ask('Email: '));
  const password = options.passwordStdin ? await readStdin() : await ask('Password: ', { secret: true });
  const tokenFor = async (orgId?: string): Promise<string> =>
    (await api.auth.createToken({ email, password, orgId, name: tokenName() })).token;
  return tokenFor(options.org && (await orgIdOf({ url, token: await tokenFor() }, options.org)));
}

/** Only someone signed in can see their orgs, so this uses up a token to look. */
async function orgIdOf(login: { url: string; token: string }, text: string): Promise<string> {
  const { auth } = await apiOf(login);
  const { org, otherOrgs } = await auth.me({}).finally(() => auth.signOut({}));
  const orgs = [...otherOrgs, org];
  const [only, ...others] = orgs.filter((each) => isNamed(each, text));
  if (only && others.length === 0) return only.id;
  const choices = orgs.map(({ id, name }) => `\n  ${id}  ${name}`).join('');
  throw new AetherError('not_found', `"${text}" does not name just one of your orgs:${choices}`, {
    remedy: 'Give one of these names or ids.',
  });
}

async function logout(): Promise<void> {
  const saved = savedLogin();
  if (!saved) return say('There is no saved login.');
  await (await apiOf(saved)).auth.signOut({}).catch((error: unknown) => {
    if (!hasCode(error, 'unauthenticated', 'unavailable')) throw error;
    if (error.code === 'unavailable') say(`${error.message} Revoke the token in Settings when it is back.`);
  });
  await forgetLogin();
  say(`Logged out of ${saved.url}.`);
}
