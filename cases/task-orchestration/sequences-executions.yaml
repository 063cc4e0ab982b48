# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: a-result-counts-once-it-is-validated
    steps:
      - &publish { call: publish, args: [{ $from: catalog }], expect: { status: APPLIED } }
      - &submit
        call: submitTask
        args: [{ $from: envelope }]
        expect: { events: [{ eventType: RECEIVED }, { eventType: ROUTED }] }
      - &plan
        call: planTask
        args: [{ $from: plan }, { $from: context }]
        expect: { events: [{ eventType: PLANNED }] }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        as: run
        expect:
          events: [{ eventType: RUNNING, aggregateVersion: 4 }]
          effects:
            - type: RUN_SKILL
              taskId: { $from: id.task }
              skill: { code: read, version: 1 }
              input: { box: 7 }
              deadline: 1767225660000
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: execution.not-started }
      - &start
        call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { events: [] }
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { reason: execution.already-started }
      - call: submitResult
        args:
          [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId }, taskId: { $from: id.task2 } } }]
        expect: { reason: execution.unknown }
      - { call: validateResult, args: [{ $from: validation }], expect: { reason: result.unknown } }
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { events: [], effects: [] }
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { status: REPEATED, taskIds: [] }
      - call: submitResult
        args:
          - $from: result
            $with: { executionId: { $from: run.effects.0.executionId }, resultId: { $from: id.result2 } }
        expect: { reason: execution.over }
      - { advance: 60000 }
      - { call: advanceTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { reason: advance.nothing-due } }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect:
          state: RUNNING
          executions: [{ state: RUNNING }]
          results: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId } } }]
      - call: validateResult
        args: [{ $from: validation }]
        expect: { events: [{ eventType: SUCCEEDED, data: { seal: clean } }], effects: [] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect:
          state: SUCCEEDED
          version: 5
          executions:
            [{ executionId: { $from: run.effects.0.executionId }, nodeId: skill, attempt: 1, state: SUCCEEDED }]
      - { call: validateResult, args: [{ $from: validation }], expect: { reason: task.final } }
      - { call: cancelTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { reason: task.final } }

  - id: retries-keep-the-key-and-run-out
    steps:
      - *publish
      - *submit
      - *plan
      - &claim
        call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        as: run
        expect: { events: [{ eventType: RUNNING }] }
      - *start
      - call: submitResult
        args: [{ $from: failure, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { events: [{ eventType: RETRY_WAIT }], effects: [] }
      - { call: validateResult, args: [{ $from: validation }], expect: { reason: validation.not-awaited } }
      - &retry
        call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        as: second
        expect:
          events: [{ eventType: RUNNING }]
          effects: [{ input: { box: 7 }, idempotencyKey: { $from: run.effects.0.idempotencyKey } }]
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: second.effects.0.executionId }]
        expect: { events: [] }
      - call: submitResult
        args:
          - $from: result
            $with: { executionId: { $from: run.effects.0.executionId }, resultId: { $from: id.result2 } }
        expect: { reason: execution.over }
      - call: submitResult
        args:
          - $from: failure
            $with: { executionId: { $from: second.effects.0.executionId }, resultId: { $from: id.result2 } }
        expect: { events: [{ eventType: FAILED }] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { executions: [{ attempt: 1, state: FAILED }, { attempt: 2, state: FAILED }], results: [{}, {}] }
      - { call: advanceTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { reason: task.final } }

  - id: one-error-that-is-not-retryable-ends-the-task
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: submitResult
        args:
          - $from: failure
            $with:
              executionId: { $from: run.effects.0.executionId }
              errors: [{ $from: error }, { $from: error, $with: { retryable: false } }]
        expect: { events: [{ eventType: FAILED }] }
      - { call: getTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { executions: [{ state: FAILED }] } }

  - id: a-failure-without-errors-is-not-retried
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: submitResult
        args: [{ $from: failure, $with: { executionId: { $from: run.effects.0.executionId }, errors: [] } }]
        expect: { events: [{ eventType: FAILED }] }

  - id: a-rejected-result-is-retried-and-a-doubtful-one-reviewed
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId }, data: {} } }]
        expect: { status: APPLIED }
      - call: validateResult
        args: [{ $from: validation, $with: { verdict: REJECT } }]
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - *retry
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: second.effects.0.executionId }]
        expect: { events: [] }
      - call: submitResult
        args:
          - $from: result
            $with: { executionId: { $from: second.effects.0.executionId }, resultId: { $from: id.result2 } }
        expect: { status: APPLIED }
      - { call: validateResult, args: [{ $from: validation }], expect: { reason: validation.not-awaited } }
      - call: validateResult
        args: [{ $from: validation, $with: { resultId: { $from: id.result2 }, verdict: REVIEW } }]
        as: asked
        expect:
          events: [{ eventType: WAITING_REVIEW }]
          effects: [{ type: ASK_REVIEW, version: 7, data: { seal: raw }, deadline: null }]
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, expectedVersion: 7 } }
        expect: { events: [{ eventType: RUNNING }, { eventType: SUCCEEDED, data: { seal: raw } }] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { executions: [{ state: FAILED }, { state: SUCCEEDED }] }

  - id: a-skill-that-needs-input-starts-again
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId }, status: NEEDS_INPUT } }]
        expect:
          events: [{ eventType: WAITING_INPUT }]
          effects: [{ type: ASK_INPUT, correlationKey: skill, data: { seal: raw }, deadline: null }]
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: skill } }]
        as: second
        expect: { events: [{ eventType: RUNNING }], effects: [{ input: { box: 7, seal: told } }] }
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: second.effects.0.executionId }]
        expect: { events: [] }
      - call: submitResult
        args:
          - $from: result
            $with:
              executionId: { $from: second.effects.0.executionId }
              resultId: { $from: id.result2 }
              status: NEEDS_REVIEW
        as: asked
        expect: { events: [{ eventType: WAITING_REVIEW }], effects: [{ data: { seal: raw } }] }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - $from: review
            $with: { reviewId: { $from: asked.effects.0.reviewId }, expectedVersion: 7, decision: REJECT }
        expect: { events: [{ eventType: RUNNING }, { eventType: FAILED }] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { executions: [{ attempt: 1, state: SUCCEEDED }, { attempt: 1, state: SUCCEEDED }] }

  - id: an-execution-times-out-at-its-deadline
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - { advance: 59999 }
      - { call: advanceTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { reason: advance.nothing-due } }
      - { advance: 1 }
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { reason: wait.expired }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - *retry
      - { advance: 59999 }
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: second.effects.0.executionId }]
        expect: { events: [] }
      - { advance: 1 }
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: second.effects.0.executionId } } }]
        expect: { reason: wait.expired }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: FAILED }] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { executions: [{ state: FAILED }, { state: UNKNOWN }] }

  - id: tools-stay-within-the-role-and-the-budget
    steps:
      - *publish
      - *submit
      - call: planTask
        args: [{ $from: plan, $with: { targetCode: reply } }, { $from: context }]
        expect: { events: [{ eventType: PLANNED }] }
      - *claim
      - *start
      - call: callTool
        args: [{ $from: toolCall, $with: { executionId: { $from: run.effects.0.executionId }, toolCode: shell } }]
        expect: { reason: tool.forbidden }
      - call: reportTool
        args: [{ $from: toolResult, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: tool.not-awaited }
      - call: callTool
        args: [{ $from: toolCall, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect:
          events: []
          effects:
            - type: CALL_TOOL
              call: { $from: toolCall, $with: { executionId: { $from: run.effects.0.executionId } } }
      - call: callTool
        args:
          - $from: toolCall
            $with: { executionId: { $from: run.effects.0.executionId }, callId: { $from: id.call2 } }
        expect: { status: REPEATED, taskIds: [] }
      - call: callTool
        args:
          [{ $from: toolCall, $with: { executionId: { $from: run.effects.0.executionId }, idempotencyKey: tool-2 } }]
        expect: { status: REPEATED, taskIds: [] }
      - call: callTool
        args:
          - $from: toolCall
            $with:
              executionId: { $from: run.effects.0.executionId }
              callId: { $from: id.call2 }
              idempotencyKey: tool-2
        expect: { status: APPLIED }
      - call: reportTool
        args: [{ $from: toolResult, $with: { executionId: { $from: run.effects.0.executionId }, status: ERROR } }]
        expect: { events: [] }
      - call: reportTool
        args: [{ $from: toolResult, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: tool.not-awaited }
      - call: reportTool
        args:
          - $from: toolResult
            $with: { executionId: { $from: run.effects.0.executionId }, callId: { $from: id.call2 }, status: UNKNOWN }
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - call: reconcileExecution
        args: [{ $from: reconciliation, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: reconcile.not-awaited }
      - *retry
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: second.effects.0.executionId }]
        expect: { events: [] }
      - call: callTool
        args: [{ $from: toolCall, $with: { executionId: { $from: second.effects.0.executionId } } }]
        expect: { reason: tool.over-budget }

  - id: an-unknown-outcome-waits-for-reconciliation
    steps:
      - *publish
      - *submit
      - call: planTask
        args: [{ $from: plan, $with: { targetCode: book } }, { $from: context }]
        expect: { events: [{ eventType: PLANNED }] }
      - *claim
      - *start
      - { advance: 60000 }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { reason: advance.unreconciled }
      - call: reconcileExecution
        args:
          [{ $from: reconciliation, $with: { executionId: { $from: run.effects.0.executionId }, tookEffect: false } }]
        expect: { events: [{ eventType: RUNNING }, { eventType: RETRY_WAIT }] }
      - *retry
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: second.effects.0.executionId }]
        expect: { events: [] }
      - call: callTool
        args: [{ $from: toolCall, $with: { executionId: { $from: second.effects.0.executionId } } }]
        expect: { status: APPLIED }
      - call: reportTool
        args: [{ $from: toolResult, $with: { executionId: { $from: second.effects.0.executionId }, status: UNKNOWN } }]
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - call: reconcileExecution
        args: [{ $from: reconciliation, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: reconcile.not-awaited }
      - call: reconcileExecution
        args: [{ $from: reconciliation, $with: { executionId: { $from: second.effects.0.executionId } } }]
        expect: { events: [{ eventType: RUNNING }, { eventType: SUCCEEDED, data: { booked: true } }] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { executions: [{ state: FAILED }, { state: SUCCEEDED }] }

  - id: a-late-result-leaves-a-cancelled-task-alone
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: cancelTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: CANCELLED }], effects: [] }
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId }, status: NEEDS_REVIEW } }]
        expect: { reason: result.late }
      - call: callTool
        args: [{ $from: toolCall, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: task.final }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { state: CANCELLED, version: 5, results: [], executions: [{ state: RUNNING }] }

  - id: no-call-reaches-another-tenant
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - { call: getTask, args: [{ $from: id.otherTenant }, { $from: id.task }], expect: null }
      - { call: listTasks, args: [{ $from: id.otherTenant }], expect: [] }
      - { call: cancelTask, args: [{ $from: id.otherTenant }, { $from: id.task }], expect: { reason: task.unknown } }
      - call: submitResult
        args:
          - $from: result
            $with: { executionId: { $from: run.effects.0.executionId }, tenantId: { $from: id.otherTenant } }
        expect: { reason: execution.unknown }
      - call: acceptDelivery
        args: [{ $from: command, $with: { tenantId: { $from: id.otherTenant } } }]
        expect: { reason: task.unknown }
      - call: submitTask
        args: [{ $from: envelope, $with: { tenantId: { $from: id.otherTenant } } }]
        expect: { events: [{ eventType: RECEIVED }] }
      - call: cancelTask
        args: [{ $from: id.otherTenant }, { $from: id.task }]
        expect: { events: [{ eventType: CANCELLED }] }
      - { call: getTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { state: RUNNING } }

  - id: a-retry-survives-a-crash
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: submitResult
        args: [{ $from: failure, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - { crash: true }
      - call: submitResult
        args: [{ $from: failure, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { status: REPEATED, taskIds: [] }
      - *retry
