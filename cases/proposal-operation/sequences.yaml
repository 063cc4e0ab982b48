# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: approval-runs-to-success
    steps:
      - call: approve
        args: [{ $from: one }, { $from: gpu }, r1]
        expect: { $from: accepted, $with: { operation.updatedAt: 1767225600 } }
      - { advance: 999 }
      - { call: step, args: [{ $from: one }], expect: { $from: approving, $with: { operation.updatedAt: 1767225600 } } }
      - { advance: 1 }
      - { call: step, args: [{ $from: one }], expect: { $from: approved, $with: { operation.updatedAt: 1767225601 } } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { advance: 5000 }
      - call: get
        args: [{ $from: one }]
        expect: { $from: dispatching, $with: { operation.updatedAt: 1767225601 } }
      - call: answer
        args: [{ $from: one }, succeeded]
        expect: { $from: succeeded, $with: { operation.updatedAt: 1767225606 } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: answer, args: [{ $from: one }, refused], expect: { $from: outOfOrder } }
      - { call: resume, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: get, args: [{ $from: one }], expect: { $from: succeeded } }

  - id: repeat-does-nothing
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { advance: 2000 }
      - call: approve
        args: [{ $from: one }, { $from: gpu }, r1]
        expect: { $from: accepted, $with: { operation.updatedAt: 1767225600 } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - call: approve
        args: [{ $from: one }, { $from: gpu }, r1]
        expect: { $from: dispatching, $with: { send: { $absent: true } } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: answer, args: [{ $from: one }, acknowledged], expect: { $from: acknowledged } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: outOfOrder } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: acknowledged } }

  - id: id-keeps-its-intent
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: approve, args: [{ $from: one }, { $from: disk }, r1], expect: { $from: conflict } }
      - { call: approve, args: [{ $from: one }, { $from: revised }, r1], expect: { $from: conflict } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r2], expect: { $from: conflict } }
      - { call: get, args: [{ $from: one }], expect: { operation: { reference: { $from: gpu } } } }

  - id: unknown-id
    steps:
      - { call: get, args: [{ $from: one }], expect: { $from: notFound } }
      - { call: step, args: [{ $from: one }], expect: { $from: notFound } }
      - { call: resume, args: [{ $from: one }], expect: { $from: notFound } }
      - { call: answer, args: [{ $from: one }, none], expect: { $from: notFound } }
      - { call: reconcile, args: [{ $from: one }, { $from: receipt }], expect: { $from: notFound } }

  - id: calls-before-their-time
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: outOfOrder } }
      - { call: resume, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: reconcile, args: [{ $from: one }, { $from: receipt }], expect: { $from: outOfOrder } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }

  - id: malformed-calls
    steps:
      - { call: approve, args: [not-an-id, { $from: gpu }, r1], throws: true }
      - { call: approve, args: [{ $from: one }, { $from: gpu, $with: { proposalId: ../rent } }, r1], throws: true }
      - { call: get, args: [{ $from: one }], expect: { $from: notFound } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: answer, args: [{ $from: one }, maybe], throws: true }
      - { call: reconcile, args: [{ $from: one }, { $from: receipt, $without: [request] }], throws: true }
      - { call: get, args: [{ $from: one }], expect: { $from: dispatching } }

  - id: stale-approval
    steps:
      - { call: setTerms, args: [{ $from: terms, $with: { reference: { $from: revised } } }], expect: { $from: ok } }
      - { call: setTerms, args: [{ $from: withdrawn, $with: { reference: { $from: disk } } }], expect: { $from: ok } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: conflict } }
      - { call: approve, args: [{ $from: one }, { $from: revised }, r2], expect: { $from: conflict } }
      - { call: get, args: [{ $from: one }], expect: { $from: notFound } }
      - { call: approve, args: [{ $from: one }, { $from: revised }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }

  - id: digest-changes-just-before-the-send
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: setTerms, args: [{ $from: terms, $with: { reference: { $from: revised } } }], expect: { $from: ok } }
      - { call: get, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: refused, $with: { send: { $absent: true } } } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: reconcile, args: [{ $from: one }, { $from: receipt }], expect: { $from: outOfOrder } }
      - { call: approve, args: [{ $from: two }, { $from: revised }, r1], expect: { $from: accepted } }

  - id: review-changes-while-approving
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: setTerms, args: [{ $from: terms, $with: { reviewRevision: r2 } }], expect: { $from: ok } }
      - { call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: refused }, { $from: approved }] } }
      - { call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: outOfOrder }, { $from: refused }] } }
      - { call: setTerms, args: [{ $from: terms }], expect: { $from: ok } }
      - { call: resume, args: [{ $from: one }], expect: { $from: outOfOrder } }

  - id: authority-is-withdrawn
    steps:
      - { call: setTerms, args: [{ $from: withdrawn }], expect: { $from: ok } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], rule: step.checks-later }
      - { call: step, args: [{ $from: one }] }
      - { call: step, args: [{ $from: one }] }
      - { call: get, args: [{ $from: one }], expect: { $from: refused } }
      - { call: setTerms, args: [{ $from: terms }], expect: { $from: ok } }
      - call: approve
        args: [{ $from: two }, { $from: gpu }, r1]
        rule: approve.accepted
        expect: { $from: accepted }
      - { call: step, args: [{ $from: two }], expect: { $from: approving } }

  - id: terms-do-not-recall-a-send
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: setTerms, args: [{ $from: withdrawn }], expect: { $from: ok } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: succeeded } }

  - id: proposal-is-spent-once
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: approve, args: [{ $from: two }, { $from: gpu }, r1], expect: { $from: conflict } }
      - { call: answer, args: [{ $from: one }, refused], expect: { $from: refused } }
      - { call: approve, args: [{ $from: two }, { $from: revised }, r1], expect: { $from: conflict } }
      - { call: approve, args: [{ $from: two }, { $from: disk }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: two }], expect: { $from: approving } }
      - { call: get, args: [{ $from: one }], expect: { $from: refused } }

  - id: rival-never-sends
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - call: approve
        args: [{ $from: two }, { $from: gpu }, r1]
        rule: approve.rival
        expect: { $oneOf: [{ $from: accepted }, { $from: conflict }] }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { repeat: 3, steps: [{ call: step, args: [{ $from: two }], expect: { send: { $absent: true } } }] }
      - { call: get, args: [{ $from: two }], expect: { $oneOf: [{ $from: refused }, { $from: notFound }] } }

  - id: silence-is-final
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: answer, args: [{ $from: one }, none], expect: { $from: uncertain } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: resume, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: outOfOrder } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: uncertain } }

  - id: clock-is-set-back
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { advance: -5000 }
      - { call: step, args: [{ $from: one }], expect: { $from: approving, $with: { operation.updatedAt: 1767225600 } } }

  - id: racing-workers-send-once
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - parallel:
          - [{ call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: sent }, { $from: outOfOrder }] } }]
          - [{ call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: sent }, { $from: outOfOrder }] } }]
      - { call: get, args: [{ $from: one }], expect: { $from: dispatching } }

  - id: racing-approvals-of-one-id
    steps:
      - parallel:
          - - call: approve
              args: [{ $from: one }, { $from: gpu }, r1]
              expect: { $oneOf: [{ $from: accepted }, { $from: conflict }] }
          - - call: approve
              args: [{ $from: one }, { $from: disk }, r1]
              expect: { $oneOf: [{ $from: accepted }, { $from: conflict }] }
      - { call: get, args: [{ $from: one }], expect: { $from: accepted } }

  - id: ids-differ-in-one-digit
    steps:
      - { call: approve, args: [ffffffffffffffffffffffffffffffff, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: get, args: [fffffffffffffffffffffffffffffffe], expect: { $from: notFound } }
      - { call: get, args: [efffffffffffffffffffffffffffffff], expect: { $from: notFound } }
      - { call: approve, args: [fffffffffffffffffffffffffffffffe, { $from: disk }, r1], expect: { $from: accepted } }
      - {
          call: approve,
          args: [efffffffffffffffffffffffffffffff, { $from: gpu, $with: { nodeId: shelf } }, r1],
          expect: { $from: accepted },
        }

  - id: digests-differ-in-one-digit
    steps:
      - { call: setTerms, args: [{ $from: terms }], expect: { $from: ok } }
      - {
          call: approve,
          args:
            [
              { $from: one },
              {
                $from: gpu,
                $with: { proposalDigest: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab },
              },
              r1,
            ],
          expect: { $from: conflict },
        }
      - {
          call: approve,
          args:
            [
              { $from: one },
              {
                $from: gpu,
                $with: { proposalDigest: baaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa },
              },
              r1,
            ],
          expect: { $from: conflict },
        }

  - id: parts-of-a-name-do-not-run-together
    description: Each set of terms is for another proposal, whose parts give the same text if they are joined.
    steps:
      - {
          call: setTerms,
          args:
            [
              {
                $from: terms,
                $with: { reference: { $from: gpu, $with: { nodeId: "nm", proposalId: p } }, reviewRevision: r2 },
              },
            ],
          expect: { $from: ok },
        }
      - {
          call: setTerms,
          args:
            [
              {
                $from: terms,
                $with: { reference: { $from: gpu, $with: { nodeId: "n.m", proposalId: p } }, reviewRevision: r2 },
              },
            ],
          expect: { $from: ok },
        }
      - {
          call: setTerms,
          args:
            [
              {
                $from: terms,
                $with: { reference: { $from: gpu, $with: { nodeId: "n-m", proposalId: p } }, reviewRevision: r2 },
              },
            ],
          expect: { $from: ok },
        }
      - {
          call: setTerms,
          args:
            [
              {
                $from: terms,
                $with: { reference: { $from: gpu, $with: { nodeId: "n_m", proposalId: p } }, reviewRevision: r2 },
              },
            ],
          expect: { $from: ok },
        }
      - {
          call: setTerms,
          args:
            [
              {
                $from: terms,
                $with: { reference: { $from: gpu, $with: { nodeId: "n@m", proposalId: p } }, reviewRevision: r2 },
              },
            ],
          expect: { $from: ok },
        }
      - {
          call: approve,
          args: ["00000000000000000000000000000001", { $from: gpu, $with: { nodeId: "n", proposalId: "mp" } }, r1],
          expect: { $from: accepted },
        }
      - {
          call: approve,
          args: ["00000000000000000000000000000002", { $from: gpu, $with: { nodeId: "n", proposalId: "m.p" } }, r1],
          expect: { $from: accepted },
        }
      - {
          call: approve,
          args: ["00000000000000000000000000000003", { $from: gpu, $with: { nodeId: "n", proposalId: "m-p" } }, r1],
          expect: { $from: accepted },
        }
      - {
          call: approve,
          args: ["00000000000000000000000000000004", { $from: gpu, $with: { nodeId: "n", proposalId: "m_p" } }, r1],
          expect: { $from: accepted },
        }
      - {
          call: approve,
          args: ["00000000000000000000000000000005", { $from: gpu, $with: { nodeId: "n", proposalId: "m@p" } }, r1],
          expect: { $from: accepted },
        }

  - id: longest-names
    steps:
      - {
          call: setTerms,
          args:
            [
              {
                $from: terms,
                $with:
                  {
                    reference:
                      {
                        $from: longest,
                        $with:
                          {
                            proposalId: pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppq,
                          },
                      },
                    reviewRevision: r2,
                  },
              },
            ],
          expect: { $from: ok },
        }
      - {
          call: approve,
          args:
            [
              { $from: one },
              { $from: longest },
              rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr,
            ],
          expect: { $from: accepted },
        }
      - {
          call: approve,
          args:
            [{ $from: two }, { $from: longest, $with: { pluginId: { $from: longest.pluginId, $twist: longer } } }, r1],
          throws: true,
        }

  - id: line-ends-in-names
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu, $with: { nodeId: "rack\n" } }, r1], throws: true }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, "r\n1"], expect: { $from: accepted } }

  - id: proposal-stays-spent
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: dispatching } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: succeeded } }
      - { advance: 63072000000 }
      - { call: approve, args: [{ $from: two }, { $from: gpu }, r1], expect: { $from: conflict } }
      - { call: get, args: [{ $from: one }], expect: { $from: succeeded } }
