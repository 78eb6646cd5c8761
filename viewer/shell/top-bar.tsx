import './shell.css';
import type { ReactElement, ReactNode } from 'react';
import { linkTo } from '../data/place.js';
import logo from '../logo.svg';
import { ThemeSwitch } from './theme-switch.js';

export function TopBar({ children }: { children?: ReactNode }): ReactElement {
  return (
    <header className="top-bar">
      <a className="brand" href={linkTo({})} title="All runs">
        <img src={logo} alt="" width={22} height={22} />
        BrowserDelta
      </a>
      {children}
      <ThemeSwitch />
    </header>
  );
}
