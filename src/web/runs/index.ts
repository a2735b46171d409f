export { HeadlessAgentChoice } from './agent-setup/headless-choice.tsx';
export { StartReminder } from './agent-setup/start-reminder.tsx';
export { Board } from './board.tsx';
export { launchRun } from './launch-dialog.tsx';
export { SetupSection, VariablesSection } from './run-environment.tsx';
export { RunLimitsSection } from './run-limits.tsx';
export { SandboxSection } from './sandbox-settings.tsx';
