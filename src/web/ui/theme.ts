import { Monitor, Moon, Sun } from 'lucide-react';
import { flushSync } from 'react-dom';
import { createStore, useStore } from './store.ts';

export type Theme = 'light' | 'dark';
export type ThemeChoice = Theme | 'system';

export const THEME_CHOICES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

const STORAGE_KEY = 'aether.theme';
const PRESENCE_COLORS = 8;
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const choice = createStore<ThemeChoice>('system');
/** The theme on screen, for what is drawn outside React. */
export const shownTheme = createStore<Theme>('light');

let isPrinting = false;

function applyTheme(): void {
  // An embed in another site's page may be denied storage.
  const saved = self === top && localStorage.getItem(STORAGE_KEY);
  const chosen = saved === 'light' || saved === 'dark' ? saved : undefined;
  const theme = isPrinting ? 'light' : (chosen ?? (systemIsDark.matches ? 'dark' : 'light'));
  document.documentElement.dataset.theme = theme;
  // An installed app's title bar, and a phone's status bar.
  document.querySelector('meta[name=theme-color]')?.setAttribute('content', readColor('--bg'));
  choice.set(chosen ?? 'system');
  shownTheme.set(theme);
}

/** Applies the saved choice, then follows the system and the other tabs. */
export function startTheme(): void {
  applyTheme();
  systemIsDark.addEventListener('change', applyTheme);
  addEventListener('storage', applyTheme);
  // Paper is light, and charts must have been drawn so before the browser goes on.
  for (const event of ['beforeprint', 'afterprint'])
    addEventListener(event, () => {
      isPrinting = event === 'beforeprint';
      flushSync(applyTheme);
    });
}

export function chooseTheme(next: ThemeChoice): void {
  localStorage.setItem(STORAGE_KEY, next);
  applyTheme();
}

export function useThemeChoice(): ThemeChoice {
  return useStore(choice);
}

/** The theme on screen. A canvas reads its colours again when this changes. */
export function useTheme(): Theme {
  return useStore(shownTheme);
}

/** A colour token as `rgb(...)` in the current theme, for what cannot read CSS: charts and terminals. */
export function readColor(token: `--${string}`): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** The colour token of a member, the same in every browser: `var(${presenceToken(id)})`. */
export function presenceToken(memberId: string): `--presence-${number}` {
  const hash = [...memberId].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 0);
  return `--presence-${(hash % PRESENCE_COLORS) + 1}`;
}
