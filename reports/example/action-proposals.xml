<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="action-proposals" tests="117" failures="4" errors="0" skipped="38">
  <testsuite name="action-proposals.shape" tests="32" failures="0" errors="0" skipped="32">
    <properties>
      <property name="verdict" value="fails"/>
      <property name="implementation" value="memory store, with two planted faults"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="action-proposals.shape" name="pending">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="executing">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="null-tenant">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="empty-tenant">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="with-outcome">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="longest-id">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="id-too-long">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="without-tenant-ref">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="without-input">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="without-expires-at">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="without-execution">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="unknown-field">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="unknown-decision">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="null-replacement-key">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="time-as-text">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="audit-without-time">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="lease-at-generation-zero">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="longest-component-name">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="component-name-too-long">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="component-name-starts-with-a-digit">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="component-version-zero">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="creation">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="creation-with-a-decision">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="deciding-superseded">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="success-without-result">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="success-with-error">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="failure">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="failure-without-error">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="failure-with-result">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="cursor-without-id">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="status-alone">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
    <testcase classname="action-proposals.shape" name="creation-that-applied">
      <skipped message="only the schemas judge it, and they agree">only the schemas judge it, and they agree</skipped>
    </testcase>
  </testsuite>
  <testsuite name="action-proposals.sequence" tests="82" failures="2" errors="0" skipped="5">
    <properties>
      <property name="verdict" value="fails"/>
      <property name="implementation" value="memory store, with two planted faults"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="action-proposals.sequence" name="acknowledged-work-survives">
      <skipped message="a crash needs a --cmd or --module that says durable: true">a crash needs a --cmd or --module that says durable: true</skipped>
    </testcase>
    <testcase classname="action-proposals.sequence" name="approval-is-never-half-written">
      <skipped message="a crash needs a --cmd or --module that says durable: true">a crash needs a --cmd or --module that says durable: true</skipped>
    </testcase>
    <testcase classname="action-proposals.sequence" name="replacement-is-never-half-written">
      <skipped message="a crash needs a --cmd or --module that says durable: true">a crash needs a --cmd or --module that says durable: true</skipped>
    </testcase>
    <testcase classname="action-proposals.sequence" name="lease-survives-and-its-token-is-not-given-again">
      <skipped message="a crash needs a --cmd or --module that says durable: true">a crash needs a --cmd or --module that says durable: true</skipped>
    </testcase>
    <testcase classname="action-proposals.sequence" name="creation-and-supersession-survive">
      <skipped message="a crash needs a --cmd or --module that says durable: true">a crash needs a --cmd or --module that says durable: true</skipped>
    </testcase>
    <testcase classname="action-proposals.sequence" name="creation-stores-the-payload"/>
    <testcase classname="action-proposals.sequence" name="repeat-is-unchanged-in-any-state"/>
    <testcase classname="action-proposals.sequence" name="every-field-counts-in-a-repeat"/>
    <testcase classname="action-proposals.sequence" name="null-preparation-input-is-present"/>
    <testcase classname="action-proposals.sequence" name="falsy-inputs-are-kept"/>
    <testcase classname="action-proposals.sequence" name="ids-are-global-and-other-scopes-see-nothing"/>
    <testcase classname="action-proposals.sequence" name="null-empty-and-null-text-are-three-tenants"/>
    <testcase classname="action-proposals.sequence" name="scope-fields-do-not-run-together"/>
    <testcase classname="action-proposals.sequence" name="ids-are-compared-exactly"/>
    <testcase classname="action-proposals.sequence" name="names-have-at-most-255-utf16-units"/>
    <testcase classname="action-proposals.sequence" name="odd-creations-are-refused-or-kept-exactly"/>
    <testcase classname="action-proposals.sequence" name="long-text-is-refused-or-kept-whole"/>
    <testcase classname="action-proposals.sequence" name="approval-queues-execution"/>
    <testcase classname="action-proposals.sequence" name="first-decision-wins"/>
    <testcase classname="action-proposals.sequence" name="rejection-queues-nothing"/>
    <testcase classname="action-proposals.sequence" name="empty-reason-is-refused-or-kept"/>
    <testcase classname="action-proposals.sequence" name="repeat-approval-does-not-queue-again"/>
    <testcase classname="action-proposals.sequence" name="proposal-falls-due-at-its-deadline"/>
    <testcase classname="action-proposals.sequence" name="explicit-expiry-needs-a-deadline-that-has-come"/>
    <testcase classname="action-proposals.sequence" name="proposal-can-be-created-due"/>
    <testcase classname="action-proposals.sequence" name="deadline-does-not-matter-once-decided"/>
    <testcase classname="action-proposals.sequence" name="claim-takes-a-lease"/>
    <testcase classname="action-proposals.sequence" name="lease-is-over-at-its-deadline"/>
    <testcase classname="action-proposals.sequence" name="token-and-generation-each-fence">
      <failure message="settle.stale-lease: The call needs both the token and the generation of the current lease." type="settle.stale-lease">✗ settle.stale-lease   The call needs both the token and the generation of the current lease.

  1  createActionProposal       p1 in acme/ada/t1 tool=refund key=k1 input={&quot;to&quot;:&quot;bo&quot;,&quot;lines&quot;:[1,{&quot;… → created
  2  decideActionProposal       p1 in acme/ada/t1 approved by=bo → applied
  3  claimActionProposal        p1 in acme/ada/t1 by w1 for 1000 ms → applied, token A
  4  getActionProposal          p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
     +1000 ms
  5  claimActionProposal        p1 in acme/ada/t1 by w1 for 1000 ms → applied, token B
  6  getActionProposal          p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
     +1 ms
  7  extendActionProposalLease  p1 in acme/ada/t1 for 5000 ms with token A, generation 1 → conflict
  8  settleActionProposal       p1 in acme/ada/t1 succeeded with token A, generation 1 → applied
                                ^ status: expected &quot;conflict&quot;, got &quot;applied&quot;

  sequence case token-and-generation-each-fence · assay replay reports/example/repro/token-and-generation-each-fence.529644.json --module reports/example/faulty-store.ts</failure>
    </testcase>
    <testcase classname="action-proposals.sequence" name="generation-counts-past-nine">
      <failure message="settle.stale-lease: The call needs both the token and the generation of the current lease." type="settle.stale-lease">✗ settle.stale-lease   The call needs both the token and the generation of the current lease.

   1  createActionProposal  p1 in acme/ada/t1 tool=refund key=k1 input={&quot;to&quot;:&quot;bo&quot;,&quot;lines&quot;:[1,{&quot;… → created
   2  decideActionProposal  p1 in acme/ada/t1 approved by=bo → applied
   3  claimActionProposal   p1 in acme/ada/t1 by w1 for 1 ms → applied, token A
   4  getActionProposal     p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
      +1 ms
      … 2 more steps
      +1 ms
      … 2 more steps
      +1 ms
      … 2 more steps
      +1 ms
      … 2 more steps
      +1 ms
      … 2 more steps
      +1 ms
  15  claimActionProposal   p1 in acme/ada/t1 by w1 for 1 ms → applied, token G
  16  getActionProposal     p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
      +1 ms
  17  claimActionProposal   p1 in acme/ada/t1 by w1 for 1 ms → applied, token H
  18  getActionProposal     p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
      +1 ms
  19  claimActionProposal   p1 in acme/ada/t1 by w1 for 1 ms → applied, token I
  20  getActionProposal     p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
      +1 ms
  21  claimActionProposal   p1 in acme/ada/t1 by w1 for 1 ms → applied, token J
  22  getActionProposal     p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
      +1 ms
  23  claimActionProposal   p1 in acme/ada/t1 by w1 for 1000 ms → applied, token K
  24  getActionProposal     p1 in acme/ada/t1 → {decision: approved, decisionAudit: {actorRef: bo, via: web…
  25  settleActionProposal  p1 in acme/ada/t1 succeeded with token K, generation 1 → applied
                            ^ status: expected &quot;conflict&quot;, got &quot;applied&quot;

  sequence case generation-counts-past-nine · assay replay reports/example/repro/generation-counts-past-nine.c2f4fb.json --module reports/example/faulty-store.ts</failure>
    </testcase>
    <testcase classname="action-proposals.sequence" name="extension-counts-from-now"/>
    <testcase classname="action-proposals.sequence" name="lease-ms-is-a-positive-safe-integer"/>
    <testcase classname="action-proposals.sequence" name="success-is-final"/>
    <testcase classname="action-proposals.sequence" name="failure-is-final"/>
    <testcase classname="action-proposals.sequence" name="zero-result-is-kept"/>
    <testcase classname="action-proposals.sequence" name="false-result-is-kept"/>
    <testcase classname="action-proposals.sequence" name="null-result-is-kept"/>
    <testcase classname="action-proposals.sequence" name="empty-result-is-refused-or-kept"/>
    <testcase classname="action-proposals.sequence" name="execution-needs-the-whole-scope"/>
    <testcase classname="action-proposals.sequence" name="tokens-are-compared-exactly"/>
    <testcase classname="action-proposals.sequence" name="success-needs-no-result"/>
    <testcase classname="action-proposals.sequence" name="ordinary-arguments-cannot-be-refused"/>
    <testcase classname="action-proposals.sequence" name="edges-that-cannot-be-refused"/>
    <testcase classname="action-proposals.sequence" name="one-empty-string-among-others-may-be-refused"/>
    <testcase classname="action-proposals.sequence" name="only-an-absent-preparation-input-may-stand-for-the-input"/>
    <testcase classname="action-proposals.sequence" name="pending-proposal-has-no-lease"/>
    <testcase classname="action-proposals.sequence" name="decided-proposal-is-never-due"/>
    <testcase classname="action-proposals.sequence" name="pending-replacement-cannot-be-refused"/>
    <testcase classname="action-proposals.sequence" name="spent-replacement-may-be-refused"/>
    <testcase classname="action-proposals.sequence" name="expired-proposal-stays-expired"/>
    <testcase classname="action-proposals.sequence" name="proposal-in-a-reply-is-the-stored-one"/>
    <testcase classname="action-proposals.sequence" name="reading-a-due-proposal-leaves-the-others"/>
    <testcase classname="action-proposals.sequence" name="order-is-time-then-utf16-id"/>
    <testcase classname="action-proposals.sequence" name="scope-and-filter-come-before-the-limit"/>
    <testcase classname="action-proposals.sequence" name="limit-is-an-integer-from-1-to-1000"/>
    <testcase classname="action-proposals.sequence" name="default-limit-is-100"/>
    <testcase classname="action-proposals.sequence" name="times-are-ordered-as-numbers"/>
    <testcase classname="action-proposals.sequence" name="one-creation-wins"/>
    <testcase classname="action-proposals.sequence" name="one-decision-wins"/>
    <testcase classname="action-proposals.sequence" name="one-claim-wins"/>
    <testcase classname="action-proposals.sequence" name="one-settlement-wins"/>
    <testcase classname="action-proposals.sequence" name="approval-or-supersession-wins"/>
    <testcase classname="action-proposals.sequence" name="one-replacement-stays-pending"/>
    <testcase classname="action-proposals.sequence" name="extension-does-not-undo-a-failure"/>
    <testcase classname="action-proposals.sequence" name="supersession-or-rejection-wins"/>
    <testcase classname="action-proposals.sequence" name="queued-work-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="executing-work-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="success-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="failure-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="rejection-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="expiry-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="supersession-is-left-alone"/>
    <testcase classname="action-proposals.sequence" name="explicit-expiry-agrees-with-the-read-before-it"/>
    <testcase classname="action-proposals.sequence" name="late-supersession-agrees-with-the-read-before-it"/>
    <testcase classname="action-proposals.sequence" name="supersession-is-final"/>
    <testcase classname="action-proposals.sequence" name="replacement-shares-scope-tool-and-key"/>
    <testcase classname="action-proposals.sequence" name="due-proposal-expires-instead"/>
    <testcase classname="action-proposals.sequence" name="replacing-supersedes-every-pending-rival"/>
    <testcase classname="action-proposals.sequence" name="replacing-that-creates-nothing-supersedes-nothing"/>
    <testcase classname="action-proposals.sequence" name="replacing-without-a-key-only-creates"/>
    <testcase classname="action-proposals.sequence" name="replacement-may-be-older-and-differ-in-all-else"/>
    <testcase classname="action-proposals.sequence" name="replacing-minds-only-scope-tool-and-key"/>
  </testsuite>
  <testsuite name="action-proposals.property" tests="1" failures="1" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="fails"/>
      <property name="implementation" value="memory store, with two planted faults"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="action-proposals.property" name="histories">
      <failure message="settle.stale-lease: The call needs both the token and the generation of the current lease." type="settle.stale-lease">✗ settle.stale-lease   The call needs both the token and the generation of the current lease.

  1  createActionProposal  p1 in acme/ada/t1 input=null                                  created
  2  decideActionProposal  p1 in acme/ada/t1 approved by=bo                              applied
  3  claimActionProposal   p1 in acme/ada/t1 by w1 for 1000 ms                           applied, token A
     +1000 ms
  4  claimActionProposal   p1 in acme/ada/t1 by w1 for 1 ms                              applied, token B
  5  settleActionProposal  p1 in acme/ada/t1 failed error=k1 with token B, generation 1  applied
                                                                                         ^ status: expected &quot;conflict&quot;, got &quot;applied&quot;

  shrunk from 15 calls · assay replay reports/example/repro/settle.stale-lease.b139b8.json --module reports/example/faulty-store.ts</failure>
    </testcase>
  </testsuite>
  <testsuite name="action-proposals.concurrency" tests="1" failures="1" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="fails"/>
      <property name="implementation" value="memory store, with two planted faults"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="action-proposals.concurrency" name="races">
      <failure message="create.repeat: A payload that is equal as JSON to the stored one is unchanged, in any state." type="create.repeat">✗ create.repeat   A payload that is equal as JSON to the stored one is unchanged, in any state.

  1  │ client 1  createActionProposal  v in x/ada/t1 expiresAt=9.5 input=null  created
  2  │ client 2  createActionProposal  v in x/ada/t1 expiresAt=9.5 input=null  created
                                                                               ^ status: expected &quot;unchanged&quot;, got &quot;created&quot;

  The calls marked │ ran at once, and no order of them explains all of these replies.
  Racing, under create.created: A new id is stored as sent and pending, even if it is already due, and no other proposal changes.
  Also permitted here, by arguments.refusable: A store may refuse an empty or overlong string, unsafe text or an odd number, and then changes nothing.

  shrunk from 75 calls · assay replay reports/example/repro/create.repeat.713135.json --module reports/example/faulty-store.ts
  the history as it happened: reports/example/repro/create.repeat.713135.history.jsonl</failure>
    </testcase>
  </testsuite>
  <testsuite name="action-proposals.crash" tests="1" failures="0" errors="0" skipped="1">
    <properties>
      <property name="verdict" value="fails"/>
      <property name="implementation" value="memory store, with two planted faults"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="action-proposals.crash" name="crashes">
      <skipped message="a crash needs a --cmd or --module that says durable: true">a crash needs a --cmd or --module that says durable: true</skipped>
    </testcase>
  </testsuite>
</testsuites>
