import type { Option } from '../ui/index.ts';

/** Some browsers still list these under names that the cities have given up. */
const NEW_NAMES: Record<string, string> = {
  Calcutta: 'Kolkata',
  Godthab: 'Nuuk',
  Katmandu: 'Kathmandu',
  Kiev: 'Kyiv',
  Rangoon: 'Yangon',
  Saigon: 'Ho Chi Minh',
};

function labelOf(zone: string): string {
  return zone.replace(/\w+$/, (city) => NEW_NAMES[city] ?? city).replaceAll('_', ' ');
}

/** In an order that does not depend on which is chosen, or the arrow keys would go round in a circle. */
export function timeZoneOptions(chosen: string): Option[] {
  const zones = new Set([chosen, ...Intl.supportedValuesOf('timeZone')]);
  zones.delete('UTC');
  const options = [...zones].map((zone): Option => [zone, labelOf(zone)]);
  return [['UTC', 'UTC'], ...options.sort(([, a], [, b]) => (a < b ? -1 : 1))];
}
