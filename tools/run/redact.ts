import type { Certificate } from "../../generated/assay/index.js";
import { mapParts } from "../json/walk.js";
import { withoutHeaders } from "../adapters/http.js";
import type { Finding } from "./finding.js";

/** A server may echo a header in a reply. That is judged as it came, and hidden only here, on its way to a report. */
export function redact(certificate: Certificate, findings: Iterable<Finding>, headers: Record<string, string>): void {
  const hide = <Value>(value: Value): Value =>
    mapParts(value, (part) => (typeof part === "string" ? withoutHeaders(part, headers) : undefined)) as Value;
  certificate.implementation = hide(certificate.implementation);
  for (const result of certificate.results) if (result.failure) result.failure = hide(result.failure);
  for (const finding of findings) finding.history &&= hide(finding.history);
}
