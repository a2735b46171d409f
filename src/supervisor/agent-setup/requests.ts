import type { AgentSetupRequests } from '../../common/supervisor/agent-setup.ts';
import type { Answers, Request } from '../../common/supervisor/protocol.ts';
import type { Send } from '../git/git.ts';
import { borrowedLogin, borrowLogin } from './borrowing.ts';
import { install } from './installing.ts';
import { copyInstallation } from './lent-copy.ts';
import { readLogin, renewLogin } from './login-files.ts';
import { survey } from './survey.ts';

type Type = keyof AgentSetupRequests;

export async function answerAgentSetup(
  request: Extract<Request, { type: Type }>,
  send: Send,
): Promise<Answers[Type]> {
  switch (request.type) {
    case 'survey':
      return survey(request);
    case 'install':
      return install(request, send);
    case 'copyInstallation':
      return copyInstallation(request.profile);
    case 'readLogin':
      return readLogin(request.profile);
    case 'renewLogin':
      return renewLogin(request);
    case 'borrowedLogin':
      return borrowedLogin(request.profile);
    case 'borrowLogin':
      return borrowLogin(request);
  }
}
