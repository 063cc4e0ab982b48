# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: container-seal-match-replies
    steps:
      - &publish
        call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph: { $from: containerSealGraph } } }]
        expect: { status: APPLIED }
      - &receive { call: receiveEvent, args: [{ $from: event }], expect: { status: APPLIED } }
      - &assign
        call: dispatchEvent
        args: [{ $from: decision, $with: { assignments.0.input: { $from: photos } } }]
        as: made
        expect: { events: [{ eventType: RECEIVED }, { eventType: ROUTED }] }
      - &plan
        call: planTask
        args:
          - { $from: flowPlan, $with: { taskId: { $from: made.effects.0.envelope.taskId }, input: { $from: photos } } }
          - { $from: context, $with: { taskId: { $from: made.effects.0.envelope.taskId } } }
        expect: { events: [{ eventType: PLANNED }] }
      - &claim
        call: advanceTask
        args: [{ $from: id.tenant }, { $from: made.effects.0.envelope.taskId }]
        as: run
        expect: { events: [{ eventType: RUNNING }], effects: [{ skill: { code: read }, input: { $from: photos } }] }
      - &start
        call: startExecution
        args: [{ $from: id.tenant }, { $from: run.effects.0.executionId }]
        expect: { events: [] }
      - &read
        call: submitResult
        args:
          - $from: result
            $with:
              executionId: { $from: run.effects.0.executionId }
              taskId: { $from: made.effects.0.envelope.taskId }
              data: { $from: reading }
        expect: { events: [] }
      - call: validateResult
        args: [{ $from: validation, $with: { acceptedData: { $from: reading } } }]
        as: reply
        expect: { events: [], effects: [{ skill: { code: reply }, input: { $from: reading } }] }
      - call: startExecution
        args: [{ $from: id.tenant }, { $from: reply.effects.0.executionId }]
        expect: { events: [] }
      - call: acceptDelivery
        args: [{ $from: command, $with: { taskId: { $from: made.effects.0.envelope.taskId } } }]
        expect: { status: APPLIED }
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { effects: [{ type: SEND_MESSAGE }] }
      - { call: recordReceipt, args: [{ $from: receipt }], expect: { status: APPLIED } }
      - call: submitResult
        args:
          - $from: result
            $with:
              executionId: { $from: reply.effects.0.executionId }
              taskId: { $from: made.effects.0.envelope.taskId }
              resultId: { $from: id.result2 }
        expect: { status: APPLIED }
      - call: validateResult
        args: [{ $from: validation, $with: { resultId: { $from: id.result2 } } }]
        expect: { events: [{ eventType: SUCCEEDED }] }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: made.effects.0.envelope.taskId }]
        expect: { state: SUCCEEDED, executions: [{ nodeId: read }, { nodeId: reply }], deliveries: [{ status: SENT }] }

  - id: container-seal-mismatch-is-corrected
    steps:
      - *publish
      - *receive
      - *assign
      - *plan
      - *claim
      - *start
      - *read
      - call: validateResult
        args: [{ $from: validation, $with: { acceptedData: { $from: reading, $with: { matchStatus: MISMATCH } } } }]
        as: asked
        expect: { events: [{ eventType: WAITING_REVIEW }], effects: [{ data: { matchStatus: MISMATCH } }] }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - $from: review
            $with:
              { reviewId: { $from: asked.effects.0.reviewId }, decision: CORRECT, correctedData: { $from: reading } }
        expect: { events: [{ eventType: RUNNING }], effects: [{ skill: { code: reply }, input: { $from: reading } }] }

  - id: container-seal-ambiguous-is-rejected
    steps:
      - *publish
      - *receive
      - *assign
      - *plan
      - *claim
      - *start
      - *read
      - call: validateResult
        args: [{ $from: validation, $with: { acceptedData: { $from: reading, $with: { matchStatus: AMBIGUOUS } } } }]
        as: asked
        expect: { events: [{ eventType: WAITING_REVIEW }] }
      - call: decideReview
        args:
          - { $from: id.tenant }
          - { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId }, decision: REJECT } }
        expect: { events: [{ eventType: RUNNING }, { eventType: FAILED }] }

  - id: container-seal-missing-expected-waits-for-input
    steps:
      - *publish
      - *receive
      - *assign
      - *plan
      - *claim
      - *start
      - *read
      - call: validateResult
        args:
          [{ $from: validation, $with: { acceptedData: { $from: reading, $with: { matchStatus: MISSING_EXPECTED } } } }]
        expect: { events: [{ eventType: WAITING_INPUT }], effects: [{ correlationKey: expected }] }
      - call: provideInput
        args:
          - $from: input
            $with:
              taskId: { $from: made.effects.0.envelope.taskId }
              data: { $from: photos, $with: { shipmentId: { $from: id.shipment } } }
        expect:
          events: [{ eventType: RUNNING }]
          effects: [{ skill: { code: read }, input: { shipmentId: { $from: id.shipment } } }]
