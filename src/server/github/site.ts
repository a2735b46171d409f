// Where GitHub is: github.com, or an Enterprise host that the server's settings name.
import type { Config } from '../platform/index.ts';

const FULL_NAME = /^\/?([\w-]+\/(?!\.+(?:\.git)?\/*$)[\w.-]+?)(?:\.git)?\/*$/;

export class Site {
  readonly url: string;
  readonly host: string;
  readonly apiUrl: string;

  constructor({ githubUrl, githubApiUrl }: Pick<Config, 'githubUrl' | 'githubApiUrl'>) {
    const { host } = new URL(githubUrl);
    const isHosted = host === 'github.com' || host.endsWith('.ghe.com');
    this.url = githubUrl;
    this.host = host;
    this.apiUrl =
      githubApiUrl?.replace(/\/+$/, '') ?? (isHosted ? `https://api.${host}` : `${githubUrl}/api/v3`);
  }

  /** `OWNER/NAME`, if the address is that of a repository here. A member's token goes to no other. */
  repositoryAt(address: string | undefined): string | undefined {
    const url = URL.parse(address ?? '');
    const isHere = url && [this.url, new URL(this.apiUrl).origin].includes(url.origin);
    return isHere ? FULL_NAME.exec(url.pathname)?.[1] : undefined;
  }

  /** From `OWNER/NAME` or an address, as people paste it. */
  repositoryNamed(text: string): string | undefined {
    const path = [`${this.url}/`, `${this.host}/`, `git@${this.host}:`].find((start) =>
      text.startsWith(start),
    );
    const name = path ? text.slice(path.length).split(/[/?#]/, 2).join('/') : text;
    return FULL_NAME.exec(name)?.[1];
  }

  /** The address that GitHub gives each account, for commits that should not show a real one. */
  noReplyAddressOf({ id, login }: { id: number; login: string }): string {
    return `${id}+${login}@users.noreply.${this.host}`;
  }
}
