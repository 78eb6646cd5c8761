/** Digits that are joined by punctuation, as in a time, a date or an amount, are one figure. */
const FIGURE = /\d+(?:[:.,/-]\d+)*/g;
/** A figure that moves this many times further than it has done so far has jumped. */
const JUMP = 10;

interface Pace {
  step: number;
  perMs: number;
}

/** How the figures in a line that keeps changing have moved, to tell its ticking from news that a tick brings along. */
export class FigureTrend {
  /** By a figure's place in the line. One that has never changed has none. */
  #paces: (Pace | undefined)[] = [];

  /** Learns from a change, and returns whether it was like those before it. */
  follows(before: string, after: string, elapsedMs: number): boolean {
    const [old, now] = [figuresIn(before), figuresIn(after)];
    if (old.length !== now.length) {
      this.#paces = [];
      return true;
    }
    const isLearning = this.#paces.length === 0;
    let isUsual = true;
    for (const [place, figure] of now.entries()) {
      const step = Math.abs(figure - (old[place] as number));
      if (step === 0) continue;
      const pace = this.#paces[place] ?? { step: 0, perMs: 0 };
      if (!isLearning && step > JUMP * Math.max(pace.step, pace.perMs * elapsedMs)) isUsual = false;
      this.#paces[place] = { step: Math.max(pace.step, step), perMs: Math.max(pace.perMs, step / (elapsedMs + 1)) };
    }
    return isUsual;
  }
}

/** In units of their last digit, so that 4:59 and 5:00 are one apart. */
function figuresIn(text: string): number[] {
  return Array.from(text.matchAll(FIGURE), ([figure]) =>
    figure.split(/(?=:)|(?=[.,/-])/).reduce((value, part) => {
      const digits = part.replace(/\D/, '');
      return value * (part.startsWith(':') ? 60 : 10 ** digits.length) + Number(digits);
    }, 0),
  );
}
