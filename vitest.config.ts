import { defineConfig } from "vitest/config";

// `npm test` leaves the slow tests to .ci/checks/slow-tests.sh, so that it takes under three minutes.
const SLOW = "**/*.slow.test.ts";

export default defineConfig(({ mode }) => ({
  test: {
    include: [`{tools,reference,examples}/${mode === "slow" ? SLOW : "**/*.test.ts"}`],
    exclude: ["**/node_modules/**", ...(mode === "slow" ? [] : [SLOW])],
    maxWorkers: "100%",
    // Loading and warming up the toolkit for each file would take a third of the time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
