import { createContext, type ReactElement, type ReactNode, use, useState } from 'react';
import type { Mark } from '../../model/view.js';

/** What is pointed at, in the text or on a screenshot, and so what is lit in both. */
interface Highlight {
  marks: Mark[];
  litMarks: Mark[];
  litLines: number[];
  pointAt(subject: Mark | number | undefined): void;
}

const HighlightContext = createContext<Highlight>({ marks: [], litMarks: [], litLines: [], pointAt: () => {} });

export const useHighlight = (): Highlight => use(HighlightContext);

/** A line inside a dialog lights the whole dialog only if it names nothing of its own. */
function marksOfLine(marks: Mark[], line: number): Mark[] {
  const holding = marks.filter(({ lines }) => lines.includes(line));
  const own = holding.filter(({ kind, lines }) => kind === 'named' || lines[0] === line);
  return own.length > 0 ? own : holding;
}

export function HighlightProvider({ marks, children }: { marks: Mark[]; children: ReactNode }): ReactElement {
  const [pointed, setPointed] = useState<{ among: Mark[]; subject: Mark | number | undefined }>();
  const subject = pointed?.among === marks ? pointed.subject : undefined;
  const isLine = typeof subject === 'number';
  const highlight: Highlight = {
    marks,
    litMarks: isLine ? marksOfLine(marks, subject) : marks.filter((mark) => mark === subject),
    litLines: isLine ? [subject] : (subject?.lines ?? []),
    pointAt: (next) => setPointed({ among: marks, subject: next }),
  };
  return <HighlightContext value={highlight}>{children}</HighlightContext>;
}
