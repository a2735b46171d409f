// The addresses of an environment's sockets. Each leads to the caller's own, so none names a member.

export function environmentTerminalPath(shell: number): string {
  return `/api/v1/socket/environment/terminal?shell=${shell}`;
}
