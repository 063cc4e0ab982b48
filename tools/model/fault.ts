import { AssayError } from "../io/error.js";

/** A mistake in a reference. It is never the implementation's fault, so it ends the run and is not a finding. */
export class ReferenceFault extends AssayError {}

export class BrokenInvariant extends ReferenceFault {
  constructor(
    message: string,
    readonly invariant: string,
  ) {
    super(message);
  }
}
