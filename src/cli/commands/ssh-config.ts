// `aether ssh-config`: writes the entry, pins the host key, and sees that the member has a key.
import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import { ENVIRONMENT_USER, isPort } from '../../common/ssh/names.ts';
import { type PublicKey, parsePublicKey } from '../../common/ssh/public-keys.ts';
import { connect } from '../connection.ts';
import { textOf } from '../input.ts';
import { print, say } from '../output.ts';
import { type Entry, findEntry, linesOf, pathValue, withEntry, withoutEntry } from './ssh-entry.ts';

interface Options {
  name: string;
  key?: string;
  file?: string;
  print?: true;
  remove?: true;
}

/** The keys that ssh tries when it is told of none, best first. */
const USUAL_KEYS = ['id_ed25519', 'id_ecdsa', 'id_rsa'];

/** It is checked here, so that a private key never leaves this machine. */
export async function readPublicKey(file: string): Promise<PublicKey & { text: string }> {
  const text = await textOf(file);
  return { ...parsePublicKey(text), text };
}

export async function configureSsh(options: Options): Promise<void> {
  const { name } = options;
  const file = resolve(options.file ?? join(homedir(), '.ssh', 'config'));
  const knownHosts = join(dirname(file), `${name}.known_hosts`);
  const config = existsSync(file) ? await textOf(file) : '';
  if (options.remove) {
    if (!findEntry(config, name)) return say(`${file} has no entry "${name}".`);
    await replaceFile(file, withoutEntry(config, name));
    await rm(knownHosts, { force: true });
    return say(`Removed "${name}" from ${file}.`);
  }

  const { api, url } = await connect();
  const { host, port, hostKey, fingerprint, user } = await serverOf(api);
  const keyFile = options.key && resolve(options.key.replace(/\.pub$/, ''));
  const identityFile = keyFile ? pathValue(keyFile) : findEntry(config, name)?.identityFile;
  const settings = {
    HostName: host,
    Port: String(port),
    User: user,
    IdentityFile: identityFile,
    IdentitiesOnly: identityFile && 'yes',
    HostKeyAlias: name,
    UserKnownHostsFile: pathValue(knownHosts),
    StrictHostKeyChecking: 'yes',
    ServerAliveInterval: '30',
  };
  const entry: Entry = { name, url, settings };
  const edited = options.print ? config : withEntry(config, entry);

  if (keyFile) await addIfNew(api, `${keyFile}.pub`);
  else if (!identityFile) await addUsualKey(api);
  await replaceFile(knownHosts, `${name} ${hostKey}\n`);
  if (options.print) return print(linesOf(entry).join('\n'));
  if (edited !== config) await replaceFile(file, edited);
  say(`${file} has the host "${name}", pinned to ${fingerprint}.\n`);
  say(`  ssh ${name}           your environment\n  ssh RUN_ID@${name}    a run`);
}

/** What the server says goes into a file that can run commands, so it is checked first. */
async function serverOf(
  api: Api,
): Promise<{ host: string; port: number; hostKey: string; fingerprint: string; user: string }> {
  const { host, port, problem, hostKey, environmentUser: user } = await api.ssh.get({});
  if (port === null)
    throw new AetherError('unavailable', problem ?? '', { remedy: 'Ask whoever runs the server.' });
  if (!/^[\w:][\w.:-]*$/.test(host) || !isPort(port) || !ENVIRONMENT_USER.test(user))
    throw new AetherError('unavailable', 'The server gave an SSH address that is not one.');
  const { line, fingerprint } = parsePublicKey(hostKey);
  return { host, port, hostKey: line, fingerprint, user };
}

async function addIfNew(api: Api, file: string): Promise<void> {
  const [{ text, fingerprint }, known] = await Promise.all([readPublicKey(file), fingerprintsOf(api)]);
  if (known.includes(fingerprint)) return;
  await api.ssh.addKey({ key: text });
  say(`Added ${file} to your account.`);
}

/** Only for a member who has none yet. One who has may keep theirs in an agent, and not want this one. */
async function addUsualKey(api: Api): Promise<void> {
  const known = await fingerprintsOf(api);
  const files = USUAL_KEYS.map((key) => join(homedir(), '.ssh', `${key}.pub`)).filter(existsSync);
  const keys = await Promise.allSettled(files.map(readPublicKey));
  if (keys.some((key) => key.status === 'fulfilled' && known.includes(key.value.fingerprint))) return;
  const file = files.find((_, index) => keys[index]?.status === 'fulfilled');
  if (file && known.length === 0) await addIfNew(api, file);
  else if (file) say(`This machine's key is not in your account. \`aether ssh add-key ${file}\` adds it.`);
  else
    say(
      'This machine has no SSH key in the usual place. Make one with `ssh-keygen -t ed25519`, or give --key.',
    );
}

async function fingerprintsOf(api: Api): Promise<string[]> {
  const { items } = await api.ssh.listKeys({});
  return items
    .filter(({ expiresAt }) => expiresAt === null || Date.parse(expiresAt) > Date.now())
    .map(({ fingerprint }) => fingerprint);
}

/** All at once or not at all. A link, as a dotfiles manager makes, stays a link, and the mode stays too. */
async function replaceFile(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(file, '', { flag: 'a', mode: 0o600 });
    const real = await realpath(file);
    if ((await readFile(real, 'utf8')) === text) return;
    const draft = `${real}.${process.pid}.new`;
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await chmod(draft, (await stat(real)).mode);
    await rename(draft, real);
  } catch (cause) {
    throw new AetherError('bad_config', `Cannot write ${file}: ${messageOf(cause)}.`, {
      remedy: 'Use --print, and add the entry yourself.',
    });
  }
}
