import { expect, onTestFinished, test, vi } from "vitest";
import { withFault } from "./faults.js";

test("what a failed command printed is shown without the secrets of the command and the environment", async () => {
  vi.stubEnv("DB_PASSWORD", "first-secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  const start = 'say() { echo "refused $DB_PASSWORD and $2"; }; say --password second-secret; false';
  await expect(withFault({ name: "it", start, stop: "true" }, async () => {})).rejects.toThrow(
    "refused [hidden] and [hidden]",
  );
});
