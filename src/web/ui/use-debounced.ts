import { useEffect, useState } from 'react';

/** Follows `value` once it has stopped changing, so that a search is not sent for every key. */
export function useDebounced<T>(value: T, delayMs = 120): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
