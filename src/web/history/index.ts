export { changedWords } from './changed-words.ts';
export { type Changes, HistoryPanel } from './history-panel.tsx';
