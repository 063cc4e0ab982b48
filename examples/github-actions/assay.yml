# Copy to .github/workflows/, and set CONTRACT and MODULE. The project needs assay-contracts in its devDependencies.
name: Assay

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  CONTRACT: my-contract
  MODULE: implementations/my-contract.ts

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # A shard does not decide. If it cannot run to its end, the merge refuses it.
      - name: Certify one shard
        continue-on-error: true
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: npx assay certify "$CONTRACT" --module "$MODULE" --runs 3000 --shard "$SHARD" --out assay-shards
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: assay-shard-${{ matrix.shard }}
          path: assay-shards
          if-no-files-found: error
          overwrite: true

  # Make this the required check. GitHub counts a skipped job as passed, so it runs whatever became of the shards.
  verdict:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: assay-shard-*
          merge-multiple: true
          path: assay-shards
      # A folder of its own, so that a refused merge cannot show a report that came with the checkout.
      - name: Merge the shards
        run: npx assay report assay-shards/*.json --out assay-report
      - name: Show the summary
        if: always()
        run: cat "assay-report/$CONTRACT.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: assay-report
          path: assay-report
          overwrite: true
