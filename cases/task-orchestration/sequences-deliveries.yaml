# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: a-message-is-sent-once
    steps:
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { reason: delivery.unknown }
      - &submit { call: submitTask, args: [{ $from: envelope }], expect: { status: APPLIED } }
      - &accept { call: acceptDelivery, args: [{ $from: command }], expect: { events: [], effects: [] } }
      - call: acceptDelivery
        args: [{ $from: command, $with: { text: Other } }]
        expect: { status: REPEATED, taskIds: [] }
      - call: acceptDelivery
        args: [{ $from: command, $with: { commandId: { $from: id.command2 } } }]
        expect: { status: APPLIED }
      - { call: recordReceipt, args: [{ $from: receipt }], expect: { reason: receipt.out-of-order } }
      - call: sendDelivery
        args: [{ $from: id.otherTenant }, { $from: id.command }]
        expect: { reason: delivery.unknown }
      - &send
        call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { events: [], effects: [{ type: SEND_MESSAGE, command: { $from: command } }] }
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { reason: send.already-sent }
      - call: recordReceipt
        args: [{ $from: lost, $with: { status: ACCEPTED } }]
        expect: { reason: receipt.out-of-order }
      - { call: recordReceipt, args: [{ $from: receipt }], expect: { events: [], effects: [] } }
      - { call: recordReceipt, args: [{ $from: lost }], expect: { reason: receipt.out-of-order } }
      - call: recordReceipt
        args: [{ $from: lost, $with: { status: FAILED } }]
        expect: { reason: receipt.out-of-order }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect:
          version: 1
          deliveries:
            [{ $from: receipt }, { $from: lost, $with: { commandId: { $from: id.command2 }, status: ACCEPTED } }]
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command2 }]
        expect: { effects: [{ command: { commandId: { $from: id.command2 } } }] }

  - id: only-evidence-moves-an-unknown-delivery-on
    steps:
      - *submit
      - *accept
      - *send
      - { call: recordReceipt, args: [{ $from: lost }], expect: { status: APPLIED } }
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { reason: send.outcome-unknown }
      - { call: acceptDelivery, args: [{ $from: command }], expect: { status: REPEATED, taskIds: [] } }
      - call: recordReceipt
        args: [{ $from: lost, $with: { status: SENDING } }]
        expect: { reason: receipt.out-of-order }
      - { call: recordReceipt, args: [{ $from: lost }], expect: { reason: receipt.out-of-order } }
      - { call: recordReceipt, args: [{ $from: receipt }], rule: receipt.evidence }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { deliveries: [{ $from: receipt }] }

  - id: a-failed-delivery-does-not-undo-its-task
    steps:
      - &publish { call: publish, args: [{ $from: catalog }], expect: { status: APPLIED } }
      - *submit
      - &planFlow
        call: planTask
        args: [{ $from: flowPlan }, { $from: context }]
        expect: { events: [{ eventType: PLANNED }] }
      - { call: advanceTask, args: [{ $from: id.tenant }, { $from: id.task }], as: asked, expect: { status: APPLIED } }
      - call: decideReview
        args: [{ $from: id.tenant }, { $from: review, $with: { reviewId: { $from: asked.effects.0.reviewId } } }]
        expect: { events: [{ eventType: RUNNING }, { eventType: SUCCEEDED }] }
      - *accept
      - *send
      - call: recordReceipt
        args: [{ $from: lost, $with: { status: FAILED, error: { $from: error } } }]
        expect: { events: [] }
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { reason: send.already-sent }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { state: SUCCEEDED, version: 7, deliveries: [{ status: FAILED, error: { $from: error } }] }

  - id: a-crash-does-not-send-a-message-again
    steps:
      - *submit
      - *accept
      - *send
      - { crash: true }
      - call: sendDelivery
        args: [{ $from: id.tenant }, { $from: id.command }]
        expect: { reason: send.already-sent }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { deliveries: [{ status: SENDING }] }
