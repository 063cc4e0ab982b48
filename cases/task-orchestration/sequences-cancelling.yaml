# A task that is not final can be cancelled, whatever it waits for.
sequences:
  - id: a-planned-task-is-cancelled
    steps:
      - &publish { call: publish, args: [{ $from: catalog }], expect: { status: APPLIED } }
      - &submit { call: submitTask, args: [{ $from: envelope }], expect: { status: APPLIED } }
      - &plan { call: planTask, args: [{ $from: plan }, { $from: context }], expect: { status: APPLIED } }
      - &cancel
        call: cancelTask
        args: &task [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: CANCELLED }] }
      - &cancelled { call: getTask, args: *task, expect: { state: CANCELLED } }

  - id: a-task-that-waits-to-retry-is-cancelled
    steps:
      - *publish
      - *submit
      - *plan
      - &claim { call: advanceTask, args: *task, as: run, expect: { status: APPLIED } }
      - &start
        call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { status: APPLIED }
      - call: submitResult
        args: [{ $from: failure, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { events: [{ eventType: RETRY_WAIT }] }
      - *cancel
      - *cancelled

  - id: a-task-that-waits-for-input-is-cancelled
    steps:
      - *publish
      - *submit
      - *plan
      - *claim
      - *start
      - call: submitResult
        args: [{ $from: result, $with: { executionId: { $from: run.effects.0.executionId }, status: NEEDS_INPUT } }]
        expect: { events: [{ eventType: WAITING_INPUT }] }
      - *cancel
      - *cancelled
