import type { Command } from 'commander';
import type { Operations } from '../common/operations/index.ts';

/** `aether query` serves all the operations on queries, and visits are a browser's. */
export type Noun = Exclude<keyof Operations, 'queries' | 'visits'>;

export const NOUNS: Record<Noun, string> = {
  notebooks: 'SQL notebooks',
  cells: 'The cells of a notebook',
  parameters: 'The parameters of a notebook',
  dashboards: 'Charts, tables and metrics on one page',
  widgets: 'The widgets of a dashboard',
  connectors: 'Databases that queries can use',
  warehouses: 'ClickHouse with a user for each member, and grants by table',
  tables: 'Uploaded files, as tables',
  results: 'Stored query results',
  documents: 'Shared documents',
  blocks: 'Read and edit a document, block by block',
  comments: 'Threads on a passage of a document or a cell of a notebook',
  chat: "A document's chat",
  planner: "The turns that `@planner` starts in a document's chat",
  questions: 'What a document asks its team',
  decisions: 'Who decided what in a document',
  evidence: 'Query results that are pinned in a document',
  versions: 'The history of a notebook or document',
  templates: 'Notebooks to start from',
  attachments: 'The images of a notebook',
  history: 'The queries that you have run',
  workspaces: 'Git repositories that agents work on',
  mirrors: 'The remote that a workspace follows',
  files: 'The files of your home, a branch or a live run',
  github: 'Your GitHub account, its repositories and pull requests',
  agents: 'Coding programs that runs can start',
  logins: 'Agent logins that members lend each other',
  runs: 'Agents at work in sandboxes',
  variables: "A workspace's variables and secrets",
  setup: "A workspace's set-up script",
  steering: 'Teammates who may steer all your runs',
  limits: "A workspace's limits on runs, and its budget",
  board: 'The runs that need you, are at work or have finished',
  terminals: 'The shells and pasted images of a run',
  sandboxes: "The image, limits and network of a workspace's runs",
  env: 'Your environment: the home and the system that your runs start from',
  missions: 'Approved graphs of tasks, on their way to a verified commit',
  implementations: 'Missions that an outside agent carries out',
  mail: 'What runs send, ask and report',
  tasks: 'The tasks of a mission',
  schedules: 'Notebooks, dashboards and saved tasks that run at set times',
  'saved-tasks': "A workspace's tasks, to launch again or to schedule",
  chats: 'Conversations with an assistant',
  assistants: 'Prompts, models and tools to chat with',
  addons: "An assistant's skills, saved SQL, webhooks and MCP servers",
  models: 'The language models that assistants use',
  resources: 'Find, rename, move and delete anything',
  folders: 'Folders of the Library',
  sharing: 'Who may do what',
  links: 'Public links and embeds',
  inbox: 'What needs you',
  push: 'Notifications on your devices',
  webhooks: 'Addresses that your schedules and Inbox can post to',
  deliveries: 'Mail and webhook posts that are sent for you',
  samples: 'Sample data to try Aether on',
  auth: 'Who you are, and admin mode',
  account: 'Your password and address',
  sessions: 'Your browser sign-ins',
  tokens: 'Your personal tokens',
  ssh: "Your SSH keys, and the server's",
  apps: 'MCP clients that you have let in',
  members: 'The people in your org',
  invites: 'Links to join your org',
  sso: "Your org's sign-in providers",
  'shared-sso': 'Sign-in providers that any org can turn on',
  identities: 'Outside identities that sign in as you',
  newcomers: 'People who await approval to join',
  groups: 'Groups of members',
  orgs: 'Orgs on this server',
  platform: 'All orgs and users, and settings of the whole server',
  disk: "What uses the server's disk",
  audit: 'Who did what',
};

export function isNoun(word: string | undefined): word is Noun {
  return word !== undefined && Object.hasOwn(NOUNS, word);
}

export function addNouns(program: Command): void {
  for (const [noun, description] of Object.entries(NOUNS)) {
    program
      .command(noun)
      .description(description)
      .helpGroup('Commands with verbs (see aether <noun> --help):');
  }
}

/** The `aether <noun>` command, to add a hand-written verb to. That verb then replaces a derived one of its name. */
export function nounCommand(program: Command, noun: Noun): Command {
  return program.commands.find((command) => command.name() === noun) as Command;
}
