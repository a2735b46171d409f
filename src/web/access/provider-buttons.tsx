import { lazy, type ReactElement, Suspense } from 'react';

const SignInButtons = lazy(async () => ({
  default: (await import('../sso/sign-in-buttons.tsx')).SignInButtons,
}));

export function ProviderButtons(props: { invitedTo?: string }): ReactElement {
  return (
    <Suspense>
      <SignInButtons {...props} />
    </Suspense>
  );
}
