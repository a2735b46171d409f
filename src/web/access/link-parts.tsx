import { Link, useLocation } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { hasCode } from '../../common/errors.ts';
import { Button, ErrorCallout, Field, Input } from '../ui/index.ts';
import { EntryCard } from './entry-card.tsx';

/** It is in the fragment, which browsers send to no server and put in no log. */
export function useSecret(): string {
  return useLocation({ select: (location) => location.hash });
}

export const BACK_TO_SIGN_IN = <Link to="/library">Back to sign-in</Link>;

/** Nothing while the link is being looked up, and then why it is of no use. */
export function UnusableLink({
  query,
}: {
  query: { error: Error | null; refetch(): unknown };
}): ReactElement | null {
  const secret = useSecret();
  if (secret && !query.error) return null;
  return (
    <EntryCard title="This link cannot be used">
      {secret ? (
        <ErrorCallout error={query.error} />
      ) : (
        <p>Its end is missing. Copy the whole link, with the part after the #.</p>
      )}
      {hasCode(query.error, 'unavailable') && <Button onClick={() => query.refetch()}>Try again</Button>}
      <Button asChild>
        <Link to="/library">Go to sign-in</Link>
      </Button>
    </EntryCard>
  );
}

export function NewPasswordField({ label = 'Password' }: { label?: string }): ReactElement {
  return (
    <Field label={label} hint="At least 8 characters.">
      <Input name="password" type="password" autoComplete="new-password" minLength={8} required />
    </Field>
  );
}
