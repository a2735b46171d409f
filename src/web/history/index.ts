export { type Changes, HistoryPanel } from './history-panel.tsx';
