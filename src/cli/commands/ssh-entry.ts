// Aether's entry in an OpenSSH configuration. Everything outside its two marks is left as it is.
import { AetherError } from '../../common/errors.ts';

export interface Entry {
  name: string;
  /** The server that it is for. */
  url: string;
  /** Each keyword, and its value as it is written. */
  settings: Record<string, string | undefined>;
}

interface Found {
  url: string;
  start: number;
  end: number;
  identityFile: string | undefined;
}

const NOTE = '# `aether ssh-config` rewrites these lines. Put settings of your own after them.';

/** A path as a value. There is no way to write some characters, and a `%` would be expanded. */
export function pathValue(path: string): string {
  const plain = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  if (/["\\\p{Cc}]|\$\{/u.test(plain))
    throw new AetherError(
      'invalid_input',
      `The path ${JSON.stringify(path)} cannot stand in an SSH configuration.`,
    );
  return `"${plain.replaceAll('%', '%%')}"`;
}

/** It ends with `Host *`, so that settings which stood before any host still hold for all of them. */
export function linesOf({ name, url, settings }: Entry): string[] {
  const lines = Object.entries(settings).flatMap(([keyword, value]) =>
    value ? [`  ${keyword} ${value}`] : [],
  );
  return [`# BEGIN Aether ${name} ${url}`, NOTE, `Host ${name}`, ...lines, 'Host *', `# END Aether ${name}`];
}

export function findEntry(config: string, name: string): Found | undefined {
  const escaped = name.replaceAll('.', '\\.');
  const begins = [...config.matchAll(new RegExp(`^# BEGIN Aether ${escaped} (\\S+)`, 'gm'))];
  const ends = [...config.matchAll(new RegExp(`^# END Aether ${escaped}[ \\t]*(\\r?\\n|$)`, 'gm'))];
  const [begin, last] = [begins[0], ends[0]];
  if (!begin && !last) return undefined;
  const inside = begin && last ? config.slice(begin.index, last.index) : '';
  const hosts = inside.match(/^\s*(host|match)[\s=]/gim) ?? [];
  if (!begin || !last || begins.length + ends.length > 2 || hosts.length !== 2) {
    throw new AetherError(
      'conflict',
      `The marks around the entry "${name}" have been changed, or hold other hosts.`,
      {
        remedy: 'Remove the entry and its "# BEGIN Aether" and "# END Aether" lines by hand, and try again.',
      },
    );
  }
  const identityFile = /^\s*IdentityFile (.*?)\r?$/m.exec(inside)?.[1];
  return { url: begin[1] as string, start: begin.index, end: last.index + last[0].length, identityFile };
}

export function withoutEntry(config: string, name: string): string {
  const found = findEntry(config, name);
  return found ? config.slice(0, found.start) + config.slice(found.end) : config;
}

/** A new entry goes first, since for each setting ssh takes the first value that applies. */
export function withEntry(config: string, entry: Entry): string {
  const { name, url } = entry;
  const found = findEntry(config, name);
  if (found && found.url !== url) {
    throw new AetherError('conflict', `The host "${name}" is set up for another server, ${found.url}.`, {
      remedy: 'Give this one another with --name, or take that one out with --remove.',
    });
  }
  const hosts = [...config.matchAll(/^\s*host[\s=]+(.*)$/gim)].flatMap(([, names = '']) =>
    names.split(/[\s"]+/),
  );
  if (!found && hosts.includes(name)) {
    throw new AetherError('conflict', `Your SSH configuration has a host "${name}" of its own.`, {
      remedy: 'Give this one another name with --name.',
    });
  }
  const lineEnd = config.includes('\r\n') ? '\r\n' : '\n';
  const { start = 0, end = 0 } = found ?? {};
  return config.slice(0, start) + linesOf(entry).join(lineEnd) + lineEnd + config.slice(end);
}
