import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { goTo, type Place } from '../data/place.js';

/** A button with nowhere to go is not `disabled`, which would take the focus from it. */
export function Stepper({ previous, next }: Record<'previous' | 'next', Place | undefined>): ReactElement {
  const button = (place: Place | undefined, title: string, icon: ReactNode): ReactElement => (
    <button type="button" className="button" title={title} aria-disabled={!place} onClick={() => place && goTo(place)}>
      {icon}
    </button>
  );
  return (
    <div className="joined">
      {button(previous, 'Previous step (←)', <ChevronLeft />)}
      {button(next, 'Next step (→)', <ChevronRight />)}
    </div>
  );
}
