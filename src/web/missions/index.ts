export { WorkspaceMissions } from './missions-page.tsx';
