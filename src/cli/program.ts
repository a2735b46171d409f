import { Command } from 'commander';
import { VERSION } from '../common/version.ts';
import { addAgentCommands } from './commands/agents.ts';
import { addAskCommand } from './commands/ask.ts';
import { addBlockCommands } from './commands/blocks.ts';
import { addCommentCommands } from './commands/comments.ts';
import { addCompletionCommand } from './commands/completion.ts';
import { addDashboardCommands } from './commands/dashboards.ts';
import { addDocumentFileCommands } from './commands/document-files.ts';
import { addEnvironmentCommands } from './commands/environment.ts';
import { addFileCommands } from './commands/files.ts';
import { addGitHubCommands } from './commands/github.ts';
import { addLibraryCommands } from './commands/library.ts';
import { addLoginCommands } from './commands/login.ts';
import { addMaintenanceCommands } from './commands/maintenance.ts';
import { addMcpCommand } from './commands/mcp.ts';
import { addMissionCommands } from './commands/missions.ts';
import { addNotebookCommands } from './commands/notebooks.ts';
import { addQueryCommands } from './commands/queries.ts';
import { addRunCommands } from './commands/runs.ts';
import { addMergeCommand } from './commands/runs-merge.ts';
import { addRunSettingCommands } from './commands/runs-settings.ts';
import { addScheduleCommands } from './commands/schedules.ts';
import { addServerCommands } from './commands/server.ts';
import { addSharingCommands } from './commands/sharing.ts';
import { addSshCommands } from './commands/ssh.ts';
import { addVersionCommands } from './commands/versions.ts';
import { addWhyCommand } from './commands/why.ts';
import { addWorkspaceCommands } from './commands/workspaces.ts';
import { addNouns, isNoun } from './nouns.ts';

/** The command tree, as far as these words can reach: verbs are derived only for the noun that is named. */
export async function createProgram(words: string[]): Promise<Command> {
  const program = new Command('aether')
    .description('Go from a question to shipped code, with your team and its agents.')
    .version(VERSION)
    .option('--json', "print the API's answer as JSON")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  addServerCommands(program);
  addMaintenanceCommands(program);
  addLoginCommands(program);
  addMcpCommand(program);
  addCompletionCommand(program, createProgram);
  addNouns(program);
  addSharingCommands(program);
  addQueryCommands(program);
  addAskCommand(program);
  addLibraryCommands(program);
  addNotebookCommands(program);
  addDashboardCommands(program);
  addBlockCommands(program);
  addDocumentFileCommands(program);
  addVersionCommands(program);
  addCommentCommands(program);
  addWorkspaceCommands(program);
  addFileCommands(program);
  addAgentCommands(program);
  addRunCommands(program);
  addMergeCommand(program);
  addGitHubCommands(program);
  addSshCommands(program);
  addEnvironmentCommands(program);
  addMissionCommands(program);
  addWhyCommand(program);
  addScheduleCommands(program);
  addRunSettingCommands(program);

  const first = words.find((word) => !word.startsWith('-') && word !== 'help');
  const noun = program.commands.find((command) => first && command.alias() === first)?.name() ?? first;
  if (isNoun(noun)) {
    const { addDerivedCommands } = await import('./derived.ts');
    addDerivedCommands(program, noun);
  }
  return program;
}
