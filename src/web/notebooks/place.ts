import { useNavigate, useSearch } from '@tanstack/react-router';

/** What a notebook's address says beyond which notebook it is. */
export interface Place {
  panel?: 'history' | 'queries' | 'comments' | undefined;
  /** A cell to go to. */
  cell?: string | undefined;
  /** The slide on show, from 1. */
  present?: number | undefined;
}

export function usePlace(): [Place, (place: Place, replace?: boolean) => void] {
  const navigate = useNavigate();
  const place: Place = useSearch({ strict: false });
  return [place, (search, replace) => void navigate({ to: '.', search, replace })];
}
