/** How many histories a search plans for each plan of a kind. */
export const HISTORIES_A_PLAN = { history: 1, race: 3, crash: 20 } as const;

/** A search ends after this many histories and another begins, so that memory stays flat. */
export const HISTORIES_A_SEARCH = 2400;
export const CALLS_A_PURE_SEARCH = 5000;
