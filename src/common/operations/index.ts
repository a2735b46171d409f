import { accountOperations } from './accounts.ts';
import { addonOperations } from './addons.ts';
import { administrationOperations } from './administration.ts';
import { agentOperations } from './agents.ts';
import { appOperations } from './apps.ts';
import { assistantOperations } from './assistants.ts';
import { attachmentOperations } from './attachments.ts';
import { auditOperations } from './audit.ts';
import { blockOperations } from './blocks.ts';
import { boardOperations } from './board.ts';
import { chatOperations } from './chats.ts';
import { commentOperations } from './comments.ts';
import { dashboardOperations } from './dashboards.ts';
import { decisionOperations } from './decisions.ts';
import { deliveryOperations } from './delivery.ts';
import { documentOperations } from './documents.ts';
import { environmentOperations } from './environments.ts';
import { evidenceOperations } from './evidence.ts';
import { fileOperations } from './files.ts';
import { githubOperations } from './github.ts';
import { groupOperations } from './groups.ts';
import { implementationOperations } from './implementations.ts';
import { inboxOperations } from './inbox.ts';
import { linkOperations } from './links.ts';
import { mailOperations } from './mail.ts';
import { mirrorOperations } from './mirrors.ts';
import { missionOperations } from './missions.ts';
import { modelOperations } from './models.ts';
import { notebookOperations } from './notebooks.ts';
import { plannerOperations } from './planner.ts';
import { pushOperations } from './push.ts';
import { queryOperations } from './queries.ts';
import { queryHistoryOperations } from './query-history.ts';
import { resourceOperations } from './resources.ts';
import { runSettingOperations } from './run-settings.ts';
import { runOperations } from './runs.ts';
import { sampleOperations } from './samples.ts';
import { sandboxOperations } from './sandboxes.ts';
import { savedTaskOperations } from './saved-tasks.ts';
import { scheduleOperations } from './schedules.ts';
import { sshOperations } from './ssh.ts';
import { ssoOperations } from './sso.ts';
import { templateOperations } from './templates.ts';
import { terminalOperations } from './terminals.ts';
import { versionOperations } from './versions.ts';
import { visitOperations } from './visits.ts';
import { warehouseOperations } from './warehouses.ts';
import { workspaceOperations } from './workspaces.ts';

/** Every operation's contract, by noun and verb. */
export const operations = {
  ...accountOperations,
  ...groupOperations,
  ...administrationOperations,
  ...auditOperations,
  ...appOperations,
  ...resourceOperations,
  ...inboxOperations,
  ...pushOperations,
  ...deliveryOperations,
  ...queryOperations,
  ...warehouseOperations,
  ...notebookOperations,
  ...dashboardOperations,
  ...documentOperations,
  ...blockOperations,
  ...commentOperations,
  ...decisionOperations,
  ...evidenceOperations,
  ...linkOperations,
  ...visitOperations,
  ...versionOperations,
  ...templateOperations,
  ...attachmentOperations,
  ...queryHistoryOperations,
  ...workspaceOperations,
  ...mirrorOperations,
  ...fileOperations,
  ...githubOperations,
  ...agentOperations,
  ...runOperations,
  ...runSettingOperations,
  ...terminalOperations,
  ...boardOperations,
  ...sandboxOperations,
  ...sshOperations,
  ...ssoOperations,
  ...environmentOperations,
  ...missionOperations,
  ...mailOperations,
  ...scheduleOperations,
  ...savedTaskOperations,
  ...implementationOperations,
  ...modelOperations,
  ...chatOperations,
  ...assistantOperations,
  ...addonOperations,
  ...plannerOperations,
  ...sampleOperations,
};

export type Operations = typeof operations;

export type OperationName = {
  [Noun in keyof Operations]: `${Noun}.${keyof Operations[Noun] & string}`;
}[keyof Operations];
