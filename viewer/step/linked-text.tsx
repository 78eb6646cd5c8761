import { type ReactElement, type ReactNode, useEffect, useId, useRef } from 'react';
import { useHighlight } from './highlight.js';
import { usePointing } from './use-pointing.js';

/** By a line's first word. */
const TONES = new Map(
  Object.entries({ '+': 'added', '-': 'removed', '~': 'changed', '!': 'bad', 'failed:': 'bad', image: 'pixels' }),
);
const QUOTE_OR_REF = /("(?:[^"\\]|\\.)*"|\be\d+\b)/;

interface LinkedTextProps {
  text: string;
  label: string;
  /** The number that marks know its first line by. */
  firstLine?: number;
}

/** An observation's exact text. Pointing at a line, or moving to it with ↑ and ↓, lights its place on the page. */
export function LinkedText({ text, label, firstLine = 0 }: LinkedTextProps): ReactElement {
  const { litLines, pointAt } = useHighlight();
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const lines = text.split('\n');
  const numbers = lines.map((_, at) => firstLine + at);
  const firstLit = numbers.find((number) => litLines.includes(number));
  const pointing = usePointing(numbers, firstLit);
  useEffect(() => {
    const line = firstLit === undefined ? undefined : list.current?.children[firstLit - firstLine];
    if (line && !line.matches(':hover')) reveal(line);
  }, [firstLit, firstLine]);

  const tones = tonesOf(lines);
  return (
    <div
      className="linked-text"
      role="listbox"
      aria-label={label}
      aria-activedescendant={firstLit === undefined ? undefined : id + firstLit}
      tabIndex={0}
      ref={list}
      {...pointing}
    >
      {numbers.map((number, at) => (
        <div
          key={number}
          id={id + number}
          role="option"
          tabIndex={-1}
          aria-selected={litLines.includes(number)}
          data-tone={tones[at]}
          onPointerMove={() => firstLit === number || pointAt(number)}
          onPointerDown={() => pointAt(number)}
        >
          {coloured(lines[at] ?? '')}
        </div>
      ))}
    </div>
  );
}

/** Scrolls the panel alone. `scrollIntoView` would also move the page from under the pointer. */
function reveal(line: Element): void {
  const panel = line.closest('.messages');
  if (!panel || panel.querySelector('figure:hover')) return;
  const [inner, outer] = [line.getBoundingClientRect(), panel.getBoundingClientRect()];
  panel.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

/** An indented line takes the tone of the line that it is nested in. */
function tonesOf(lines: string[]): (string | undefined)[] {
  let tone: string | undefined;
  return lines.map((line) => {
    if (!line.startsWith(' ')) tone = TONES.get(line.split(' ', 1)[0] ?? '');
    return tone;
  });
}

function coloured(line: string): ReactNode[] {
  return [...line.split(QUOTE_OR_REF).entries()].map(([place, part]) =>
    place % 2 === 0 ? (
      part
    ) : (
      <span key={place} className={part.startsWith('"') ? 'quote' : 'ref'}>
        {part}
      </span>
    ),
  );
}
