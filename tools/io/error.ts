/** Assay could not run or could not decide. The message names the cause and the place; the exit code is 2. */
export class AssayError extends Error {
  override readonly name = "AssayError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
