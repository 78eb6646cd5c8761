import { z } from 'zod';

/** The schemas of keys that are younger than some input, which may have its own keys that resemble them. */
export const laterKeys = z.registry();
