// Two runs go at different paces, so one may have a line that the other has yet to get, or has already lost.
import { firstRule, type Rules } from '../../model/rules.js';
import type { RunAccount, StepAccount } from './account.js';
import { type Both, type Likeness, otherSide, type Side } from './likeness.js';
import type { Page } from './page.js';
import type { Odd } from './page-gap.js';

/** `tail` closes a step when the next input comes. */
const AT_ONCE_MS = 50;
/** A message that goes sooner than this was not there to be read. */
const MIN_MESSAGE_MS = 1000;
const SLACK_MS = 500;

/** Words that only say that work is under way. */
export function isProgress(words: string): boolean {
  return /(?:…|\.\.\.)$|^(?:loading|please wait)\b/i.test(words.trim());
}

/** One run, as far as one of its steps. */
export class Moment {
  constructor(
    readonly side: Side,
    readonly run: RunAccount,
    /** How many of its steps are done. */
    readonly done: number,
    private readonly likeness: Likeness,
  ) {}

  get page(): Page {
    return this.run.pageBefore(this.done);
  }

  get step(): StepAccount | undefined {
    return this.run.steps[this.done - 1];
  }

  /** The step after, if this one ended before the page had done. */
  get sequel(): StepAccount | undefined {
    const [step, next] = [this.step, this.run.steps[this.done]];
    const isRushed = step?.watched && (next?.started ?? 0) - (step.page.time ?? 0) < AT_ONCE_MS;
    return step?.pending || isRushed ? next : undefined;
  }

  count(page: Page, outline: string): number {
    return [...page.facts, ...page.lines].filter(({ key }) => key && this.likeness.outline(this.side, key) === outline)
      .length;
  }

  /** The pages of this document up to now, the latest first. */
  get past(): Page[] {
    const pages = [this.page];
    for (let at = this.done - 1; at >= 0 && !this.run.steps[at]?.loaded; at--) pages.push(this.run.pageBefore(at));
    return pages;
  }

  /** The steps still to come in this document. */
  get future(): StepAccount[] {
    const rest = this.run.steps.slice(this.done);
    const end = rest.findIndex(({ loaded }) => loaded);
    return end < 0 ? rest : rest.slice(0, end);
  }

  /** How long ago this line last came, if it was seen to. */
  ageOf(outline: string): number | undefined {
    const { past } = this;
    const shown = past.findIndex((page) => this.count(page, outline) > 0);
    const absent = past.findIndex((page, at) => at > shown && this.count(page, outline) === 0);
    const [came, now] = [
      past[absent < 0 && this.done >= past.length ? past.length - 1 : absent - 1]?.time,
      this.page.time,
    ];
    return shown < 0 || came === undefined || now === undefined ? undefined : now - came;
  }
}

interface Lag {
  odd: Odd;
  outline: string;
  has: Moment;
  lacks: Moment;
}

const LAG_RULES: Rules<[Lag]> = {
  'the other run was cut short, and had it a step later': ({ outline, has, lacks }) => {
    const { sequel, page } = lacks;
    if (!sequel || (sequel.loaded && sequel.page.url === page.url)) return false;
    const isSamePage = !sequel.loaded || new URL(sequel.page.url).pathname === new URL(has.page.url).pathname;
    return isSamePage && lacks.count(sequel.page, outline) > lacks.count(page, outline);
  },
  'this run was cut short, and lost it a step later': ({ odd, outline, has, lacks }) => {
    const { sequel, page } = has;
    if (!sequel || has.count(sequel.page, outline) >= has.count(page, outline)) return false;
    const wasThere = lacks.count(lacks.run.pageBefore(Math.max(0, lacks.done - 1)), outline) > 0;
    return isProgress(odd.line.words) || (wasThere && (!sequel.loaded || lacks.step?.loaded === true));
  },
  'it came and went in the other run, and has not been here as long': ({ odd, outline, has, lacks }) => {
    const steps = lacks.run.steps.slice(Math.max(0, lacks.done - lacks.past.length), lacks.done);
    const flashes = steps.flatMap(({ gone }) => gone).filter(({ text }) => text.includes(odd.line.words));
    if (flashes.length === 0 || (!odd.line.words && !odd.line.isMessage)) return false;
    const age = has.ageOf(outline);
    return age !== undefined && flashes.some(({ shown_ms }) => age < shown_ms + SLACK_MS);
  },
  'it is a message that both runs show and lose, and has not been here as long': ({ odd, outline, has, lacks }) => {
    if (!odd.line.isMessage) return false;
    const [age, lifetime] = [has.ageOf(outline), lacks.ageOf(outline)];
    if (age === undefined || lifetime === undefined || lifetime < MIN_MESSAGE_MS || age >= lifetime) return false;
    return has.future.some(({ page }) => has.count(page, outline) < has.count(has.page, outline));
  },
};

/** Whether one run has this line, and the other not, only because of when their steps ended. */
export function isLag(odd: Odd, now: Both<Moment>, likeness: Likeness): boolean {
  const lag = {
    odd,
    outline: likeness.outline(odd.side, odd.line.key),
    has: now[odd.side],
    lacks: now[otherSide(odd.side)],
  };
  return firstRule(LAG_RULES, lag) !== undefined;
}
