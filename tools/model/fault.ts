import { AssayError } from "../io/error.js";

/** A mistake in a reference. It is never the implementation's fault, so it ends the run and is not a finding. */
export class ReferenceFault extends AssayError {}

/** Thrown inside `guard` by a check of what a reference gave. Its message follows the name of the part that gave it. */
export class Misuse extends Error {}

export class BrokenInvariant extends ReferenceFault {
  constructor(
    message: string,
    readonly invariant: string,
  ) {
    super(message);
  }
}
