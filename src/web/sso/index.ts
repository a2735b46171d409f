export { Identities } from './identities.tsx';
export { Newcomers } from './newcomers.tsx';
export { OrgProviders } from './org-providers.tsx';
export { SharedProviders } from './shared-providers.tsx';
