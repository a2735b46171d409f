export { AssistantList } from './assistant-list.tsx';
export { Models } from './models/models.tsx';
export { Usage } from './models/usage.tsx';
