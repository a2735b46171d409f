import { useNavigate, useSearch } from '@tanstack/react-router';

/** What a mission's page shows, as its address has it. */
interface Place {
  view?: string;
  task?: string;
}

export function usePlace(): [Place, (change: Place) => void] {
  const navigate = useNavigate();
  const search: { view?: string; task?: unknown } = useSearch({ strict: false });
  // The router reads an id such as `1` as a number.
  const place = { view: search.view, task: search.task === undefined ? undefined : String(search.task) };
  return [
    place,
    (change) => void navigate({ to: '.', search: { ...place, ...change }, replace: !change.view }),
  ];
}
