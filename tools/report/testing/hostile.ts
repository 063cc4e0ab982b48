import type { Certificate } from "../../../generated/assay/index.js";

/** Text that would take effect in HTML, XML, Markdown or a terminal. It would add an element with the class `injected`. */
export const HOSTILE = [
  `"'></title></style></script></code></svg></noscript>--> ]]> &amp; <img class=injected src=x onerror="console.error(1)">`,
  "<script class=injected>console.error(2)</script> $& `` | [link](x) @someone",
  "```",
  "# injected \0\x1b[2J\r\u202e\ufffe\ud800",
].join("\n");

const ENUMERATED = new Set(["verdict", "evidence", "layer", "status", "kind"]);

/** The same certificate, with that text at the end of every string that is free. */
export function withHostileText(certificate: Certificate): Certificate {
  return JSON.parse(JSON.stringify(certificate), (key, value) =>
    typeof value === "string" && !ENUMERATED.has(key) ? value + HOSTILE : value,
  );
}
