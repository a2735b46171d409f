export { McpSettings } from './settings.tsx';
