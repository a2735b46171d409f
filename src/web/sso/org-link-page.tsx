import { useEffect } from 'react';
import { rememberOrg } from './trips.ts';

/** An org's sign-in link, which has the sign-in page offer that org's providers from now on. */
export function OrgLinkPage({ id }: { id: string }): null {
  useEffect(() => {
    rememberOrg(id);
    location.replace('/');
  }, [id]);
  return null;
}
