/** What a module throws for a call that may have taken effect, may yet, or may never. Any error of this name will do. */
export class UnknownOutcome extends Error {
  override name = "UnknownOutcome";
}

export const isUnknownOutcome = (error: unknown): boolean => (error as Error | undefined)?.name === "UnknownOutcome";
