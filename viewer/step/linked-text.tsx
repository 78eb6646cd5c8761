import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { useHighlight } from './highlight.js';

/** By a line's first word. */
const TONES = new Map(
  Object.entries({ '+': 'added', '-': 'removed', '~': 'changed', '!': 'bad', 'failed:': 'bad', image: 'pixels' }),
);
const QUOTE_OR_REF = /("(?:[^"\\]|\\.)*"|\be\d+\b)/;

/** An observation's exact text. Pointing at a line, or moving to it with ↑ and ↓, lights its place on the page. */
export function LinkedText({ text }: { text: string }): ReactElement {
  const { litLines, pointAt } = useHighlight();
  const list = useRef<HTMLDivElement>(null);
  const lines = text.split('\n');
  const [firstLit] = litLines;
  useEffect(() => {
    if (firstLit === undefined || list.current?.matches(':hover')) return;
    list.current?.children[firstLit]?.scrollIntoView({ block: 'nearest' });
  }, [firstLit]);

  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    pointAt(Math.min(lines.length - 1, Math.max(0, (firstLit ?? -1) + move)));
  }

  const tones = tonesOf(lines);
  return (
    <div
      className="linked-text"
      role="listbox"
      aria-label="Lines of the observation"
      aria-activedescendant={firstLit === undefined ? undefined : `line-${firstLit}`}
      tabIndex={0}
      ref={list}
      onKeyDown={onKeyDown}
      onBlur={() => pointAt(undefined)}
      onPointerLeave={() => pointAt(undefined)}
    >
      {[...lines.entries()].map(([number, line]) => (
        <div
          key={number}
          id={`line-${number}`}
          role="option"
          tabIndex={-1}
          aria-selected={litLines.includes(number)}
          data-tone={tones[number]}
          onPointerEnter={() => pointAt(number)}
        >
          {coloured(line)}
        </div>
      ))}
    </div>
  );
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
