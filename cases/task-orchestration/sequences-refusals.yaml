# A refusal or a repeat changes nothing. Each call here would write if it were taken, and a later call would show it.
sequences:
  - id: a-refused-event-is-not-remembered
    steps:
      - &receive { call: receiveEvent, args: [{ $from: event }], expect: { status: APPLIED } }
      - call: receiveEvent
        args: [{ $from: event, $with: { providerEventId: m-2 } }]
        expect: { reason: event.id-taken }
      - call: receiveEvent
        args: [{ $from: event, $with: { providerEventId: m-2, eventId: { $from: id.event2 } } }]
        expect: { status: APPLIED }

  - id: a-repeated-decision-makes-no-second-task
    steps:
      - &publish { call: publish, args: [{ $from: catalog }], expect: { status: APPLIED } }
      - *receive
      - { call: dispatchEvent, args: [{ $from: decision }], expect: { status: APPLIED } }
      - { call: dispatchEvent, args: [{ $from: decision }], expect: { status: REPEATED } }
      - { call: listTasks, args: [{ $from: id.tenant }], expect: [{ state: ROUTED }] }

  - id: a-refused-plan-or-cancellation-adds-no-version
    steps:
      - *publish
      - { call: submitTask, args: [{ $from: envelope, $with: { taskType: ship } }], expect: { status: APPLIED } }
      - { call: planTask, args: [{ $from: plan }, { $from: context }], expect: { reason: plan.task-type } }
      - { call: getTask, args: &task [{ $from: id.tenant }, { $from: id.task }], expect: { state: ROUTED, version: 2 } }
      - { call: cancelTask, args: *task, expect: { status: APPLIED } }
      - { call: cancelTask, args: *task, expect: { reason: task.final } }
      - { call: getTask, args: *task, expect: { state: CANCELLED, version: 3 } }

  - id: a-refused-tool-call-is-neither-awaited-nor-answered
    steps:
      - *publish
      - { call: submitTask, args: [{ $from: envelope }], expect: { status: APPLIED } }
      - call: planTask
        args: [{ $from: plan }, { $from: context, $with: { budget.maxToolCalls: 1 } }]
        expect: { status: APPLIED }
      - { call: advanceTask, args: *task, as: run, expect: { status: APPLIED } }
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { status: APPLIED }
      - call: callTool
        args:
          [
            {
              $from: toolCall,
              $with:
                {
                  executionId: { $from: run.effects.0.executionId },
                  callId: { $from: id.call2 },
                  idempotencyKey: tool-2,
                },
            },
          ]
        expect: { status: APPLIED }
      - call: callTool
        args: [{ $from: toolCall, $with: { executionId: { $from: run.effects.0.executionId } } }]
        expect: { reason: tool.over-budget }
      - call: reportTool
        args: [{ $from: toolResult, $with: { executionId: { $from: run.effects.0.executionId }, status: UNKNOWN } }]
        expect: { reason: tool.not-awaited }
      - { call: getTask, args: *task, expect: { state: RUNNING } }
