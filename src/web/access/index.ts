export { useAdminMode, useSignOut } from './account.ts';
export { SubjectPicker } from './add-entry.tsx';
export { EntryCard } from './entry-card.tsx';
export { RequestAccess } from './request-access.tsx';
export { copyLink, ShareDialog } from './share-dialog.tsx';
export { SignInPage } from './sign-in-page.tsx';
export { SubjectAvatar } from './subject-avatar.tsx';
export { groupSubject, memberSubject } from './subjects.ts';
