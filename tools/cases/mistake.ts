import type { Path } from "../json/value.js";

/** Something wrong at `path` within a piece of a case file. Whoever knows the file adds its name and position. */
export class CaseMistake extends Error {
  constructor(
    message: string,
    readonly path: Path = [],
  ) {
    super(message);
  }
}

/** Runs `read` on a part that stands at `path`. */
export function within<Result>(path: Path, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof CaseMistake ? new CaseMistake(error.message, [...path, ...error.path]) : error;
  }
}
