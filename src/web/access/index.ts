export { useAdminMode, useSignOut } from './account.ts';
export { RequestAccess } from './request-access.tsx';
export { SignInPage } from './sign-in-page.tsx';
