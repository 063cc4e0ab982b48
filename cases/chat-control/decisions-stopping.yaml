# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# Confirmations, stops and recovery. Each case breaks at most one rule of the deciding tier.
stateCases:
  # Confirmations
  - id: force-stop-escalates-closed-admission
    request: { $from: forceStop }
    patches: [&closed { path: binding.admission, value: closed }]
    phase: admission
    expected: force-stop-fenced
  - id: force-stop-confirmation-missing
    request: { $from: forceStop, $with: { command.confirmation: other } }
    patches: []
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-has-a-second-left
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.expiresAt, value: "2026-03-02T09:30:01Z" }]
    phase: admission
    expected: force-stop-fenced
  - id: force-stop-confirmation-expired
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.state, value: expired }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-expires-now
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.expiresAt, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-pending
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.state, value: pending }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-consumed
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.state, value: consumed }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-other-actor
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.actor, value: bo }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-other-connection
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.connection, value: phone }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-connection-generation
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.connectionGeneration, value: 5 }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-wrong-digest
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.intentDigest, value: { $from: wrongDigest } }]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-other-operation
    request: { $from: forceStop }
    patches:
      [
        {
          path: confirmations.0,
          value:
            {
              $from: confirmation,
              $with:
                { operation: recover, intentDigest: 5801912597ba3fe04b28971e9b5625a2ffa8e8d402a6836e2f9cb3e80195536e },
            },
        },
      ]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-other-target
    request: { $from: forceStop }
    patches:
      [
        {
          path: confirmations.0,
          value:
            {
              $from: confirmation,
              $with:
                {
                  target.controllerGeneration: 1,
                  intentDigest: 52052916d65250d410502a786b9bfcdc3ccbde24380f7ff754d9099e075d697d,
                },
            },
        },
      ]
    phase: admission
    expected: refused:confirmation
  - id: force-stop-confirmation-before-a-stop
    request: { $from: forceStop }
    patches: [{ path: binding.stop, value: halt }]
    phase: admission
    expected: refused:confirmation
  - id: issue-confirmation
    request: { $from: issueConfirmation, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: confirmation-issued
  - id: answer-confirmation
    request: { $from: answerConfirmation }
    patches: []
    phase: admission
    expected: confirmation-confirmed
  - id: decline-confirmation
    request: { $from: answerConfirmation, $with: { command.answer: decline } }
    patches: []
    phase: admission
    expected: confirmation-declined
  - id: answer-twice
    request: { $from: answerConfirmation, $with: { command.confirmation: may-kill } }
    patches: []
    phase: admission
    expected: refused:confirmation
  - id: answer-too-late
    request: { $from: answerConfirmation }
    patches: [{ path: confirmations.3.expiresAt, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:confirmation
  - id: answer-from-another-connection
    request: { $from: answerConfirmation, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: refused:confirmation

  # Recovery control
  - id: observer-acquires-stopped-recovery-control
    request: { $from: acquireControl, $with: { connection: phone } }
    patches:
      [
        &stopped { path: binding, value: { $from: binding, $with: { state: stopped, admission: closed, stop: halt } } },
        &left { path: connections.1.state, value: disconnected },
      ]
    phase: admission
    expected: recovery-control-acquired
  - id: recovery-control-without-a-controller
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped, { path: binding.controllerConnection, value: null }, { path: binding.state, value: uncertain }]
    phase: admission
    expected: recovery-control-acquired
  - id: live-controller-prevents-recovery-steal
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped]
    phase: admission
    expected: refused:controller-present
  - id: recovery-control-of-an-active-binding
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped, *left, { path: binding.state, value: active }]
    phase: admission
    expected: refused:stop-proof
  - id: recovery-control-unconfirmed
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped, *left, { path: confirmations.2.state, value: pending }]
    phase: admission
    expected: refused:confirmation

  # Recovery. A proof that is replaced whole has its digests made right again.
  - id: recover-proven-stopped
    request: { $from: recover }
    patches: [*stopped]
    phase: admission
    expected: recovery-eligible
  - id: recover-unconfirmed
    request: { $from: recover }
    patches: [*stopped, { path: confirmations.1.state, value: pending }]
    phase: admission
    expected: refused:confirmation
  - id: recover-without-control
    request: { $from: recover }
    patches: [*stopped, { path: binding.controllerConnection, value: phone }]
    phase: admission
    expected: refused:controller
  - id: recover-without-trust
    request: { $from: recover }
    patches: [*stopped, { path: trustVerified, value: false }]
    phase: admission
    expected: refused:preflight
  - id: recover-still-stopping
    request: { $from: recover }
    patches: [*stopped, { path: binding.state, value: stopping }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-an-earlier-stop
    request: { $from: recover }
    patches:
      [
        *stopped,
        { path: binding.stop, value: other },
        {
          path: confirmations.1,
          value:
            {
              $from: confirmation,
              $with:
                {
                  id: may-recover,
                  operation: recover,
                  stop: other,
                  intentDigest: ca01a0bc419f61d81be813743f47a15a399c6134842f419c13161536efe86bfe,
                },
            },
        },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-missing-stop
    request: { $from: recover }
    patches: [*stopped, { path: stops, value: [] }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-binding-ahead-of-stop
    request: { $from: recover }
    patches: [*stopped, { path: stops.0.state, value: uncertain }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-null-proof
    request: { $from: recover }
    patches: [*stopped, { path: stops.0.supervisorEvidence, value: null }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-null-report
    request: { $from: recover }
    patches: [*stopped, { path: stops.0.effectsEvidence, value: null }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-untrusted-proof
    request: { $from: recover }
    patches: [*stopped, { path: trustedProofs.census, value: { $from: wrongDigest } }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-untrusted-report
    request: { $from: recover }
    patches: [*stopped, { path: trustedProofs.effects, value: { $from: wrongDigest } }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-altered-proof
    request: { $from: recover }
    patches: [*stopped, { path: proofs.0.observedAt, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-altered-report
    request: { $from: recover }
    patches: [*stopped, { path: proofs.1.observedAt, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-foreign-authority
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.0,
          value:
            {
              $from: cohortProof,
              $with:
                {
                  authority: other,
                  verificationDigest: 8d3804d6c260ca91576b5bbb5f7ae1374e6882134e114313558765f92b88b627,
                },
            },
        },
        { path: trustedProofs.census, value: 8d3804d6c260ca91576b5bbb5f7ae1374e6882134e114313558765f92b88b627 },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-report-of-foreign-authority
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.1,
          value:
            {
              $from: effectReport,
              $with:
                {
                  authority: other,
                  verificationDigest: 12658c2cd72998b47817b250b6189d667c4f34455be7462fc0e6d0e43ed0bc8b,
                },
            },
        },
        { path: trustedProofs.effects, value: 12658c2cd72998b47817b250b6189d667c4f34455be7462fc0e6d0e43ed0bc8b },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-foreign-stop
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.0,
          value:
            {
              $from: cohortProof,
              $with:
                { stop: other, verificationDigest: 5ed9452b2d2155f0e8e144b83360c74d47953ddccf6dffc75c1489f0a34ffdbe },
            },
        },
        { path: trustedProofs.census, value: 5ed9452b2d2155f0e8e144b83360c74d47953ddccf6dffc75c1489f0a34ffdbe },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-report-of-foreign-stop
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.1,
          value:
            {
              $from: effectReport,
              $with:
                { stop: other, verificationDigest: 8d1b94b4e9adb78599ba05655588619be9219fa0a2ea3c2c1ba986f01d08268b },
            },
        },
        { path: trustedProofs.effects, value: 8d1b94b4e9adb78599ba05655588619be9219fa0a2ea3c2c1ba986f01d08268b },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-foreign-execution
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.0,
          value:
            {
              $from: cohortProof,
              $with:
                {
                  execution: other,
                  verificationDigest: 24003941b2d3baf53b2b9307bc4b5c2104266dbced545bc7aa4d38a645902581,
                },
            },
        },
        { path: trustedProofs.census, value: 24003941b2d3baf53b2b9307bc4b5c2104266dbced545bc7aa4d38a645902581 },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-report-of-foreign-execution
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.1,
          value:
            {
              $from: effectReport,
              $with:
                {
                  execution: other,
                  verificationDigest: 39f147feb09a49cab762ebcbb7eaae56ccc71b0d94719e992acb07d5bc742506,
                },
            },
        },
        { path: trustedProofs.effects, value: 39f147feb09a49cab762ebcbb7eaae56ccc71b0d94719e992acb07d5bc742506 },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-foreign-cohort
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.0,
          value:
            {
              $from: cohortProof,
              $with:
                {
                  cohortRef: other,
                  verificationDigest: 0f9492bbc1cdf734ebf9823befb47376579c235fbccf50def5e951faea2ce252,
                },
            },
        },
        { path: trustedProofs.census, value: 0f9492bbc1cdf734ebf9823befb47376579c235fbccf50def5e951faea2ce252 },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-report-of-foreign-cohort
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.1,
          value:
            {
              $from: effectReport,
              $with:
                {
                  cohortRef: other,
                  verificationDigest: 4d2ee717fa9ded7d89650c51de28f79a520f2ce50eeeac1a1eefd2b282e8ef7e,
                },
            },
        },
        { path: trustedProofs.effects, value: 4d2ee717fa9ded7d89650c51de28f79a520f2ce50eeeac1a1eefd2b282e8ef7e },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-incomplete-membership
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.0,
          value:
            {
              $from: cohortProof,
              $with:
                {
                  membershipComplete: false,
                  verificationDigest: 1b47586e6be02e38ea61c1f643fcfa0ff1363cb38bdad21fca0084c98f177702,
                },
            },
        },
        { path: trustedProofs.census, value: 1b47586e6be02e38ea61c1f643fcfa0ff1363cb38bdad21fca0084c98f177702 },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-earlier-membership
    request: { $from: recover }
    patches: [*stopped, { path: membershipEpoch, value: m3 }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-surviving-member
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: proofs.0,
          value:
            {
              $from: cohortProof,
              $with:
                {
                  members.1.terminatedAt: null,
                  verificationDigest: 08e04db19ea25b69b434389ac9090ef1d34b6792181562377ecac594dc23ed26,
                },
            },
        },
        { path: trustedProofs.census, value: 08e04db19ea25b69b434389ac9090ef1d34b6792181562377ecac594dc23ed26 },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-forged-member-death
    request: { $from: recover }
    patches: [*stopped, { path: proofs.0.members.1.terminatedAt, value: "2026-03-02T09:29:59Z" }]
    phase: admission
    expected: refused:stop-proof

  # Near misses
  - id: acquire-in-an-old-generation
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped, *left, { path: binding.controllerGeneration, value: 3 }]
    phase: admission
    expected: { $oneOf: [refused:generation, refused:confirmation] }
  - id: answer-in-an-old-generation
    request: { $from: answerConfirmation }
    patches: [{ path: binding.controllerGeneration, value: 3 }]
    phase: admission
    expected: { $oneOf: [refused:generation, refused:confirmation] }
  - id: confirmation-of-another-operation-with-this-digest
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.operation, value: recover }]
    phase: admission
    expected: refused:confirmation
  - id: confirmation-of-another-stop-with-this-digest
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.stop, value: halt }]
    phase: admission
    expected: refused:confirmation
  - id: confirmation-of-another-target-with-this-digest
    request: { $from: forceStop }
    patches: [{ path: confirmations.0.target.execution, value: other }]
    phase: admission
    expected: refused:confirmation
  - id: recover-with-a-cohort-proof-as-effect-report
    request: { $from: recover }
    patches: [*stopped, { path: stops.0.effectsEvidence, value: census }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-with-trusted-digests-exchanged
    request: { $from: recover }
    patches:
      [
        *stopped,
        {
          path: trustedProofs,
          value:
            { census: { $from: effectReport.verificationDigest }, effects: { $from: cohortProof.verificationDigest } },
        },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-a-retired-binding
    request: { $from: recover }
    patches: [*stopped, { path: binding.state, value: retired }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-from-a-superseded-stop
    request: { $from: recover }
    patches: [*stopped, { path: stops.0.state, value: superseded }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-naming-another-stop
    request: { $from: recover, $with: { command.stop: earlier } }
    patches: [*stopped, &earlier { path: stops.1, value: { $from: stop, $with: { id: earlier } } }]
    phase: admission
    expected: refused:stop-proof
  - id: recover-naming-another-stop-that-is-proven
    request: { $from: recover, $with: { command.stop: earlier } }
    patches:
      [
        *stopped,
        *earlier,
        { path: proofs.0.stop, value: earlier },
        {
          path: proofs.0.verificationDigest,
          value: &census b127df3bc349a3028e5b247eabf4ebe9127b1f6589afb457283295337a00955b,
        },
        { path: proofs.1.stop, value: earlier },
        {
          path: proofs.1.verificationDigest,
          value: &effects a7bef16deb3f0f35a0663b7b43fbe6ac97dd4ed3e7974367bb1d73bdd1399a88,
        },
        { path: trustedProofs, value: { census: *census, effects: *effects } },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: recover-while-the-first-member-lives
    request: { $from: recover }
    patches:
      [
        *stopped,
        { path: proofs.0.members.0.terminatedAt, value: null },
        {
          path: proofs.0.verificationDigest,
          value: &alive 42a13f87310f33a15b05b4a653199283d5b76a978334c15ff4c92991b3d35b19,
        },
        { path: trustedProofs.census, value: *alive },
      ]
    phase: admission
    expected: refused:stop-proof
  - id: acquire-a-retired-binding
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped, *left, { path: binding.state, value: retired }]
    phase: admission
    expected: recovery-control-acquired
  - id: prompt-after-a-reconciled-stop
    request: { $from: clientRequest }
    patches:
      [
        { path: binding.stop, value: halt },
        { path: stops.0.mode, value: interrupt },
        { path: stops.0.state, value: reconciled },
      ]
    phase: admission
    expected: queued
  - id: recover-with-an-authority-that-starts-alike
    request: { $from: recover }
    patches: [*stopped, { path: trustedAuthorities, value: [supervisor2] }]
    phase: admission
    expected: refused:stop-proof

  # The audit log guards every write
  - id: unaudited-edit-queued
    request:
      {
        $from: editQueued,
        $with: { command: { operation: edit-queued, item: job, revision: 4, draft: memo, draftRevision: 3 } },
      }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-cancel-queued
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-takeover
    request: { $from: takeover, $with: { connection: phone } }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-approval
    request: { $from: answerApproval }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-interrupt
    request: { $from: interrupt }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-force-stop
    request: { $from: forceStop }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-acquire-recovery-control
    request: { $from: acquireControl, $with: { connection: phone } }
    patches: [*stopped, *left, { path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-recover
    request: { $from: recover }
    patches: [*stopped, { path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-update-draft
    request: { $from: updateDraft, $with: { command.revision: 3 } }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-discard-draft
    request: { $from: discardDraft, $with: { command.revision: 3 } }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-begin-upload
    request: { $from: beginUpload }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-append-upload
    request: { $from: appendUpload, $with: { command.revision: 2 } }
    patches: [{ path: uploads.2.size, value: 5 }, { path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-complete-upload
    request: { $from: completeUpload }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-discard-upload
    request: { $from: discardUpload, $with: { command.upload: notes, command.revision: 5 } }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-issue-confirmation
    request: { $from: issueConfirmation }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: unaudited-answer-confirmation
    request: { $from: answerConfirmation }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
