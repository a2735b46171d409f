// The terminal of a run or an environment. It is large, so import this only from code that loads lazily.
export { TerminalPane } from './terminal-pane.tsx';
export { NewShellButton, ShellTab, TerminalTab } from './terminal-tabs.tsx';
