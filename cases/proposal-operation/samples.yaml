# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
samples:
  one: "00000000000000000000000000000001"
  two: "00000000000000000000000000000002"
  newDigest: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
  gpu:
    pluginId: managed.gpu
    nodeId: rack
    proposalId: a:rent
    proposalDigest: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  revised: { $from: gpu, $with: { proposalDigest: { $from: newDigest } } }
  disk: { $from: gpu, $with: { pluginId: managed.disk } }
  longest:
    $from: gpu
    $with:
      pluginId: managed.ggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggg
      nodeId: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn
      proposalId: pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
  terms: { reference: { $from: gpu }, reviewRevision: r1, authorized: true }
  withdrawn: { $from: terms, $with: { authorized: false } }
  send: { operationId: { $from: one }, reference: { $from: gpu } }
  receipt: { read: receipt, request: { $from: send }, state: absent }
  approval: { operationId: { $from: two }, reference: { $from: gpu }, reviewRevision: r1 }

  record: { operationId: { $from: one }, reference: { $from: gpu }, phase: accepted, updatedAt: 1767225600 }
  reconciled:
    $from: record
    $with: { phase: uncertain, reconciliation: { state: absent, observedAt: 1767225660, stale: true } }

  # Replies, by the phase that they show.
  accepted: { status: ok, operation: { phase: accepted } }
  approving: { status: ok, operation: { phase: approving } }
  approved: { status: ok, operation: { phase: approved } }
  dispatching: { status: ok, operation: { phase: dispatching } }
  acknowledged: { status: ok, operation: { phase: acknowledged } }
  succeeded: { status: ok, operation: { phase: succeeded } }
  refused: { status: ok, operation: { phase: refused } }
  uncertain: { status: ok, operation: { phase: uncertain } }
  interrupted: { status: ok, operation: { phase: approval_interrupted } }
  sent: { $from: dispatching, $with: { send: { $from: send } } }
  ok: { status: ok }
  conflict: { status: conflict }
  notFound: { status: not_found }
  outOfOrder: { status: out_of_order }

world:
  intents: [{ operation: { $from: record, $with: { phase: refused } }, reviewRevision: r1, dispatched: false }]
  terms: [{ $from: terms }]
