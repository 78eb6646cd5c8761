import type { ReactElement } from 'react';
import type { StepView } from '../../model/view.js';
import { Problem } from '../shell/notices.js';

export function StepProblems({ view: { result, error, image_faults } }: { view: StepView }): ReactElement {
  return (
    <>
      {!result.ok && <Problem>{result.error || result.message || 'The action failed.'}</Problem>}
      {error && <Problem>{error}</Problem>}
      {image_faults.length > 0 && <Problem>{image_faults.join('\n')}</Problem>}
    </>
  );
}
