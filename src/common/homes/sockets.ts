// The addresses of an environment's sockets. Each leads to the caller's own, so none names a member.

export function environmentTerminalPath(shell: number): string {
  return `/api/v1/socket/environment/terminal?shell=${shell}`;
}

/** A conduit. The client first sends `{ command }`, and the server at last `{ exitCode }`. */
export const ENVIRONMENT_EXEC_PATH = '/api/v1/socket/environment/exec';
