# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: the-first-decision-at-the-right-version-wins
    steps:
      - &publish { call: publish, args: [{ $from: catalog }], expect: { status: APPLIED } }
      - &submit
        call: submitTask
        args: [{ $from: envelope }]
        expect: { events: [{ eventType: RECEIVED }, { eventType: ROUTED }] }
      - &planFlow
        call: planTask
        args: [{ $from: flowPlan }, { $from: context }]
        expect: { events: [{ eventType: PLANNED }] }
      - &ask
        call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        as: asked
        expect:
          events: [{ eventType: RUNNING }, { eventType: WAITING_REVIEW }]
          effects:
            [{ type: ASK_REVIEW, taskId: { $from: id.task }, version: 5, data: { box: 7 }, deadline: 1767225620000 }]
      - { call: decideReview, args: [{ $from: id.tenant }, { $from: review }], expect: { reason: review.unknown } }
      - call: decideReview
        args: [{ $from: id.otherTenant }, { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId } } }]
        expect: { reason: review.unknown }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, expectedVersion: 4 } }
        expect: { reason: review.stale }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, expectedVersion: 6 } }
        expect: { reason: review.stale }
      - { call: provideInput, args: [{ $from: input }], expect: { reason: input.not-awaited } }
      - { advance: 19999 }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, decision: CORRECT } }
        expect: { events: [{ eventType: RUNNING }, { eventType: SUCCEEDED, data: { seal: corrected } }] }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, expectedVersion: 7 } }
        expect: { reason: review.closed }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { version: 7, reviewIds: [{ $from: asked.effects.0.reviewId }] }

  - id: two-reviewers-race
    steps:
      - *publish
      - *submit
      - *planFlow
      - *ask
      - parallel:
          - - call: decideReview
              args: [{ $from: id.tenant }, { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId } } }]
              expect: { status: { $oneOf: [APPLIED, REFUSED] } }
          - - call: decideReview
              args:
                - { $from: id.tenant }
                - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, decision: REJECT } }
              expect: { status: { $oneOf: [APPLIED, REFUSED] } }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { version: 7, state: { $oneOf: [SUCCEEDED, FAILED] } }

  - id: waits-take-their-timeout-outcome
    steps:
      - *publish
      - *submit
      - *planFlow
      - *ask
      - { advance: 20000 }
      - call: decideReview
        args: [{ $from: id.tenant }, { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId } } }]
        expect: { reason: wait.expired }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect:
          events: [{ eventType: RUNNING }, { eventType: WAITING_INPUT }]
          effects:
            - type: ASK_INPUT
              taskId: { $from: id.task }
              correlationKey: expected
              data: { box: 7 }
              deadline: 1767225650000
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: Expected } }]
        expect: { reason: input.not-awaited }
      - { advance: 30000 }
      - { call: provideInput, args: [{ $from: input }], expect: { reason: wait.expired } }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: RUNNING }, { eventType: WAITING_REVIEW }], effects: [{ version: 9 }] }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, expectedVersion: 9 } }
        expect: { reason: review.closed }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { state: WAITING_REVIEW, version: 9 }
      - call: cancelTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: CANCELLED }] }
      - { call: provideInput, args: [{ $from: input }], expect: { reason: task.final } }

  - id: a-node-overrides-its-skill-and-routes-its-failure
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph: { $from: overrideGraph } } }]
        expect: { status: APPLIED }
      - *submit
      - *planFlow
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: RUNNING }], effects: [{ deadline: 1767225605000 }] }
      - { advance: 5000 }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        as: asked
        expect: { events: [{ eventType: WAITING_REVIEW }], effects: [{ data: { box: 7 } }] }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, decision: REJECT } }
        expect: { events: [{ eventType: RUNNING }, { eventType: SUCCEEDED, data: { box: 7 } }] }

  - id: the-first-guard-that-holds-is-taken
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph: { $from: guardGraph } } }]
        expect: { status: APPLIED }
      - *submit
      - *planFlow
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: RUNNING }, { eventType: WAITING_INPUT }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: else, data: { v: "1" } } }]
        expect: { effects: [{ correlationKey: else }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: else, data: {} } }]
        expect: { effects: [{ correlationKey: else }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: else, data: { v: [] } } }]
        expect: { effects: [{ correlationKey: else }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: else, data: { v: { b: [2], a: 1 } } } }]
        expect: { effects: [{ correlationKey: eq }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: eq, data: {} } }]
        expect: { effects: [{ correlationKey: else }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: else, data: { v: [null] } } }]
        expect: { effects: [{ correlationKey: exists }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: exists, data: {} } }]
        expect: { effects: [{ correlationKey: else }] }
      - call: provideInput
        args: [{ $from: input, $with: { correlationKey: else, data: { v: null } } }]
        expect:
          events:
            - { eventType: RUNNING }
            - { eventType: SUCCEEDED, data: { box: 7, type: check, first: { box: 7 }, gone: { $absent: true } } }

  - id: a-parent-goes-on-with-the-output-of-its-child
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph: { $from: delegateGraph } } }]
        expect: { status: APPLIED }
      - *submit
      - *planFlow
      - &delegate
        call: advanceTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        as: child
        expect:
          events: [{ eventType: RUNNING }, { eventType: RECEIVED }, { eventType: ROUTED }]
          effects:
            - type: PLAN_TASK
              envelope: { parentTaskId: { $from: id.task }, input: { n: 7 }, sourceEventIds: [{ $from: id.event }] }
      - { call: advanceTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { reason: advance.nothing-due } }
      - call: submitTask
        args: [{ $from: envelope2, $with: { parentTaskId: { $from: id.task } } }]
        expect: { status: APPLIED }
      - call: cancelTask
        args: [{ $from: id.tenant }, { $from: id.task2 }]
        expect: { events: [{ eventType: CANCELLED }] }
      - call: planTask
        args:
          - { $from: plan, $with: { taskId: { $from: child.effects.0.envelope.taskId } } }
          - { $from: context, $with: { taskId: { $from: child.effects.0.envelope.taskId } } }
        expect: { status: APPLIED }
      - call: advanceTask
        args: [{ $from: id.tenant }, { $from: child.effects.0.envelope.taskId }]
        as: run
        expect: { events: [{ eventType: RUNNING }] }
      - &start
        call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { events: [] }
      - call: submitResult
        args:
          - $from: result
            $with:
              executionId: { $from: run.effects.0.executionId }
              taskId: { $from: child.effects.0.envelope.taskId }
        expect: { status: APPLIED }
      - call: submitResult
        args:
          - $from: result
            $with:
              executionId: { $from: run.effects.0.executionId }
              taskId: { $from: child.effects.0.envelope.taskId }
        expect: { status: REPEATED, taskIds: [] }
      - call: validateResult
        args: [{ $from: validation }]
        expect:
          events:
            - { instanceId: { $from: child.effects.0.envelope.taskId } }
            - { instanceId: { $from: id.task }, eventType: SUCCEEDED, data: { seal: clean } }

  - id: a-cancelled-child-is-a-failure-to-its-parent
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph: { $from: delegateGraph } } }]
        expect: { status: APPLIED }
      - *submit
      - *planFlow
      - *delegate
      - call: cancelTask
        args: [{ $from: id.tenant }, { $from: child.effects.0.envelope.taskId }]
        expect: { events: [{ eventType: CANCELLED }, { eventType: WAITING_REVIEW }], effects: [{ data: { n: 7 } }] }

  - id: cancelling-a-parent-cancels-its-child
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph: { $from: delegateGraph } } }]
        expect: { status: APPLIED }
      - *submit
      - *planFlow
      - *delegate
      - call: cancelTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect:
          { events: [{ instanceId: { $from: id.task } }, { instanceId: { $from: child.effects.0.envelope.taskId } }] }
      - { call: listTasks, args: [{ $from: id.tenant }], expect: [{ state: CANCELLED }, { state: CANCELLED }] }
