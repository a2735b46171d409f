import type { ReactElement } from 'react';
import { Callout, ErrorCallout, Spinner } from '../ui/index.ts';

interface MissingRecordProps {
  noun: string;
  /** The list that the record is not in. */
  query: { isFetching: boolean; error: unknown };
}

/** A card whose id is not one of this document's, as when it was copied from another. */
export function MissingRecord({ noun, query }: MissingRecordProps): ReactElement {
  if (query.isFetching) return <Spinner label={`Loading the ${noun}`} />;
  if (query.error) return <ErrorCallout error={query.error} />;
  return (
    <Callout title={`This ${noun} belongs to another document`}>
      Its record stays where it was made. Delete this card, and add one from the / menu.
    </Callout>
  );
}
