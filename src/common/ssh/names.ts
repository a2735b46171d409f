/** The user names that lead somewhere, beside a run's id. */
export const SSH_USERS = { environment: 'env', git: 'git' } as const;

/** Leads to the environment in one org, where a key has been added in several. */
export function environmentUserIn(orgId: string): string {
  return `${SSH_USERS.environment}-${orgId}`;
}

export const ENVIRONMENT_USER = /^env(-[0-9a-z]{24})?$/;

/** The `Host` that `aether ssh-config` writes unless told another. */
export const SSH_ALIAS = 'aether';

/** How a private key's file starts. */
export const PRIVATE_KEY = /PRIVATE KEY ?-|PuTTY-User-Key-File/;

/** The socket that carries one connection to a port of a run, or of one's environment. */
export function portSocketPath(target: string, port: number): string {
  const place = target === SSH_USERS.environment ? 'environment' : `runs/${target}`;
  return `/api/v1/socket/${place}/port?number=${port}`;
}

export function isPort(number: number): boolean {
  return Number.isInteger(number) && number >= 1 && number <= 65_535;
}
