import { Contrast } from 'lucide-react';
import type { ReactElement } from 'react';

const STORAGE_KEY = 'bd-theme';

function applyChoice(): void {
  document.documentElement.dataset.theme = localStorage.getItem(STORAGE_KEY) ?? 'system';
}

/** Switching back to the system's theme forgets the choice, so the viewer follows the system again. */
function toggle(): void {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  if (localStorage.getItem(STORAGE_KEY) === opposite) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, opposite);
  applyChoice();
}

applyChoice();

export function ThemeSwitch(): ReactElement {
  return (
    <button type="button" className="button quiet theme-switch" title="Switch between light and dark" onClick={toggle}>
      <Contrast />
    </button>
  );
}
