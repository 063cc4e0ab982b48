# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: an-event-is-new-once
    steps:
      - { call: receiveEvent, args: [{ $from: event }], expect: { events: [], effects: [] } }
      - { call: receiveEvent, args: [{ $from: event }], expect: { status: REPEATED, taskIds: [] } }
      - call: receiveEvent
        args: [{ $from: event, $with: { eventId: { $from: id.event2 }, text: Edited } }]
        expect: { status: REPEATED, taskIds: [] }
      - call: receiveEvent
        args: [{ $from: event, $with: { providerEventId: m-2 } }]
        expect: { reason: event.id-taken }
      - call: dispatchEvent
        args: [{ $from: ignore, $with: { eventId: { $from: id.event2 } } }]
        expect: { reason: event.unknown }
      - call: receiveEvent
        args: [{ $from: event, $with: { eventId: { $from: id.event2 }, channel: wechat } }]
        expect: { status: APPLIED }
      - call: receiveEvent
        args: [{ $from: event, $with: { eventId: { $from: id.event3 }, sessionId: Gate } }]
        expect: { status: APPLIED }
      - call: receiveEvent
        args: [{ $from: event, $with: { tenantId: { $from: id.otherTenant } } }]
        expect: { status: APPLIED }
      - { call: receiveEvent, args: [{ $from: event }], expect: { status: REPEATED, taskIds: [] } }
      - { call: dispatchEvent, args: [{ $from: ignore }], rule: dispatch.ignored, expect: { events: [], effects: [] } }
      - { call: dispatchEvent, args: [{ $from: ignore }], expect: { status: REPEATED, taskIds: [] } }
      - call: dispatchEvent
        args: [{ $from: ignore, $with: { decisionId: { $from: id.decision2 } } }]
        expect: { reason: event.decided }
      - call: dispatchEvent
        args: [{ $from: ignore, $with: { decisionId: { $from: id.decision2 }, eventId: { $from: id.event2 } } }]
        expect: { status: APPLIED }
      - { call: dispatchEvent, args: [{ $from: ignore }], expect: { status: REPEATED, taskIds: [] } }
      - { call: listTasks, args: [{ $from: id.tenant }], expect: [] }

  - id: assign-makes-tasks-in-ordinal-order
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { roles: [{ $from: role, $with: { version: 3 } }, { $from: role }] } }]
        expect: { status: APPLIED }
      - { call: receiveEvent, args: [{ $from: event }], expect: { status: APPLIED } }
      - call: dispatchEvent
        args:
          - $from: decision
            $with: { assignments: [{ $from: assignment }, { $from: assignment, $with: { roleCode: boss } }] }
        expect: { reason: dispatch.unknown-role }
      - call: dispatchEvent
        args:
          - $from: decision
            $with:
              assignments:
                - { $from: assignment, $with: { ordinal: 10, taskType: c } }
                - { $from: assignment, $with: { ordinal: 2, taskType: a } }
                - { $from: assignment, $with: { ordinal: 2, taskType: b } }
        as: made
        expect:
          events:
            - { eventType: RECEIVED }
            - { eventType: ROUTED }
            - { eventType: RECEIVED }
            - { eventType: ROUTED }
            - { eventType: RECEIVED }
            - { eventType: ROUTED }
          effects:
            - { type: PLAN_TASK, envelope: { taskType: a } }
            - { type: PLAN_TASK, envelope: { taskType: b } }
            - { type: PLAN_TASK, envelope: { taskType: c } }
      - call: dispatchEvent
        args: [{ $from: decision }]
        expect:
          status: REPEATED
          taskIds:
            - { $from: made.effects.0.envelope.taskId }
            - { $from: made.effects.1.envelope.taskId }
            - { $from: made.effects.2.envelope.taskId }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: made.effects.0.envelope.taskId }]
        expect:
          state: ROUTED
          version: 2
          plan: null
          executions: []
          results: []
          reviewIds: []
          deliveries: []
          envelope:
            roleVersion: 3
            sourceEventIds: [{ $from: id.event }]
            evidenceIds: [{ $from: id.photo }]
            shipmentId: null
            parentTaskId: null

  - id: an-echo-never-makes-a-task
    steps:
      - &publish { call: publish, args: [{ $from: catalog }], expect: { status: APPLIED } }
      - call: receiveEvent
        args: [{ $from: event, $with: { direction: OUTBOUND_ECHO } }]
        expect: { status: APPLIED }
      - { call: dispatchEvent, args: [{ $from: decision }], expect: { reason: event.echo } }
      - call: submitTask
        args: [{ $from: envelope, $with: { sourceEventIds: [{ $from: id.event2 }, { $from: id.event }] } }]
        expect: { reason: event.echo }
      - { call: dispatchEvent, args: [{ $from: ignore }], expect: { status: APPLIED } }
      - { call: listTasks, args: [{ $from: id.tenant }], expect: [] }

  - id: attach-needs-an-open-task
    steps:
      - { call: receiveEvent, args: [{ $from: event }], expect: { status: APPLIED } }
      - { call: dispatchEvent, args: [{ $from: attach }], expect: { reason: task.unknown } }
      - call: submitTask
        args:
          [{ $from: envelope, $with: { evidenceIds: [{ $from: id.photo2 }], sourceEventIds: [{ $from: id.event2 }] } }]
        expect: { status: APPLIED }
      - { call: dispatchEvent, args: [{ $from: attach }], rule: dispatch.attached, expect: { events: [], effects: [] } }
      - { call: dispatchEvent, args: [{ $from: attach }], expect: { status: REPEATED, taskIds: [] } }
      - call: receiveEvent
        args: [{ $from: event, $with: { eventId: { $from: id.event2 }, providerEventId: m-2 } }]
        expect: { status: APPLIED }
      - call: dispatchEvent
        args: [{ $from: attach, $with: { decisionId: { $from: id.decision2 }, eventId: { $from: id.event2 } } }]
        expect: { status: APPLIED }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect:
          version: 1
          envelope:
            sourceEventIds: [{ $from: id.event2 }, { $from: id.event }]
            evidenceIds: [{ $from: id.photo2 }, { $from: id.photo }]
      - call: cancelTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { events: [{ eventType: CANCELLED }] }
      - call: receiveEvent
        args: [{ $from: event, $with: { eventId: { $from: id.event3 }, providerEventId: m-3 } }]
        expect: { status: APPLIED }
      - call: dispatchEvent
        args: [{ $from: attach, $with: { decisionId: { $from: id.decision3 }, eventId: { $from: id.event3 } } }]
        expect: { reason: task.final }

  - id: a-task-waits-for-its-role
    steps:
      - call: submitTask
        args: [{ $from: envelope }]
        expect:
          events:
            - eventType: RECEIVED
              instanceId: { $from: id.task }
              aggregateVersion: 1
              tenantId: { $from: id.tenant }
          effects: []
      - call: submitTask
        args: [{ $from: envelope, $with: { taskId: { $from: id.task2 } } }]
        expect: { status: REPEATED, taskIds: [{ $from: id.task }] }
      - call: submitTask
        args: [{ $from: envelope, $with: { idempotencyKey: Key-1 } }]
        expect: { reason: task.id-taken }
      - call: submitTask
        args: [{ $from: envelope2, $with: { parentTaskId: { $from: id.task3 } } }]
        expect: { reason: task.unknown }
      - call: submitTask
        args: [{ $from: envelope2, $with: { parentTaskId: { $from: id.task }, roleVersion: 2 } }]
        expect: { events: [{ eventType: RECEIVED }] }
      - { call: planTask, args: [{ $from: plan }, { $from: context }], expect: { reason: plan.out-of-order } }
      - call: publish
        args: [{ $from: catalog }]
        expect:
          events: [{ eventType: ROUTED, instanceId: { $from: id.task }, aggregateVersion: 2 }]
          effects: [{ type: PLAN_TASK, envelope: { $from: envelope } }]
      - { call: publish, args: [{ $from: catalog }], expect: { events: [], effects: [] } }
      - { call: listTasks, args: [{ $from: id.tenant }], expect: [{ state: ROUTED }, { state: RECEIVED }] }

  - id: a-catalog-is-published-whole-or-not-at-all
    steps:
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.graph.edges.0.to: out } }]
        expect: { reason: publish.unsound-graph }
      - call: publish
        args: [{ $from: catalog, $with: { skills: [], flows.0.config.graph: { $from: overrideGraph } } }]
        expect: { reason: publish.dangling }
      - call: publish
        args: [{ $from: catalog, $with: { roles: [], flows.0.config.graph: { $from: delegateGraph } } }]
        expect: { reason: publish.dangling }
      - call: publish
        args:
          [{ $from: catalog, $with: { roles: [{ $from: role }, { $from: role, $with: { config.prompt: Other } }] } }]
        expect: { reason: publish.changed }
      - { call: submitTask, args: [{ $from: envelope }], expect: { events: [{ eventType: RECEIVED }] } }
      - { call: publish, args: [{ $from: catalog, $with: { flows: [] } }], expect: { events: [{ eventType: ROUTED }] } }
      - { call: publish, args: [{ $from: catalog }], expect: { events: [] } }
      - call: publish
        args: [{ $from: catalog, $with: { skills.1.config.maxAttempts: 3 } }]
        expect: { reason: publish.changed }
      - call: publish
        args: [{ $from: catalog, $with: { flows.0.config.taskTypes: [] } }]
        expect: { reason: publish.changed }
      - call: publish
        args:
          - $from: catalog
            $with: { roles: [], skills: [], flows.0.version: 2, flows.0.config.graph: { $from: overrideGraph } }
        expect: { status: APPLIED }

  - id: a-plan-stays-within-the-role
    steps:
      - call: publish
        args:
          - $from: catalog
            $with:
              roles.0.config.skillVersions: [{ code: book, version: 1 }, { code: book, version: 2 }]
              roles.0.config.allowedFlows:
                - { code: main, version: 1 }
                - { code: main, version: 2 }
                - { code: main, version: 3 }
                - { code: main, version: 4 }
              flows:
                - { $from: flow, $with: { config.taskTypes: [ship] } }
                - { $from: flow, $with: { version: 2, config.allowedRoles: [boss] } }
                - { $from: flow, $with: { version: 3, config.graph: { $from: overrideGraph } } }
        expect: { status: APPLIED }
      - { call: planTask, args: [{ $from: plan }, { $from: context }], expect: { reason: task.unknown } }
      - &submit
        call: submitTask
        args: [{ $from: envelope }]
        expect: { events: [{ eventType: RECEIVED }, { eventType: ROUTED }] }
      - call: planTask
        args: [{ $from: plan }, { $from: context, $with: { taskId: { $from: id.task2 } } }]
        expect: { reason: plan.foreign-context }
      - call: planTask
        args: [{ $from: plan }, { $from: context, $with: { tenantId: { $from: id.otherTenant } } }]
        expect: { reason: plan.foreign-context }
      - { call: planTask, args: [{ $from: plan }, { $from: context }], expect: { reason: plan.not-allowed } }
      - call: planTask
        args: [{ $from: flowPlan, $with: { targetCode: book } }, { $from: context }]
        expect: { reason: plan.not-allowed }
      - call: planTask
        args: [{ $from: plan, $with: { targetCode: book, targetVersion: 2 } }, { $from: context }]
        expect: { reason: plan.unpublished }
      - call: planTask
        args: [{ $from: flowPlan, $with: { targetVersion: 4 } }, { $from: context }]
        expect: { reason: plan.unpublished }
      - { call: planTask, args: [{ $from: flowPlan }, { $from: context }], expect: { reason: plan.flow-excludes } }
      - call: planTask
        args: [{ $from: flowPlan, $with: { targetVersion: 2 } }, { $from: context }]
        expect: { reason: plan.flow-excludes }
      - call: planTask
        args: [{ $from: flowPlan, $with: { targetVersion: 3 } }, { $from: context }]
        expect: { reason: plan.flow-skill }
      - { call: advanceTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: { reason: advance.nothing-due } }
      - call: planTask
        args: [{ $from: plan, $with: { targetCode: book } }, { $from: context }]
        expect: { events: [{ eventType: PLANNED }] }
      - call: planTask
        args: [{ $from: plan, $with: { targetCode: book, planVersion: 2 } }, { $from: context }]
        expect: { reason: plan.out-of-order }
      - call: getTask
        args: [{ $from: id.tenant }, { $from: id.task }]
        expect: { state: PLANNED, version: 3, plan: { $from: plan, $with: { targetCode: book } } }
      - { call: submitTask, args: [{ $from: envelope2, $with: { taskType: ship } }], expect: { status: APPLIED } }
      - call: planTask
        args:
          - { $from: plan, $with: { taskId: { $from: id.task2 } } }
          - { $from: context, $with: { taskId: { $from: id.task2 } } }
        expect: { reason: plan.task-type }

  - id: a-malformed-call-changes-nothing
    steps:
      - call: submitTask
        args: [{ $from: envelope, $with: { sourceEventIds: [] } }]
        rule: call.malformed
        throws: true
      - { call: getTask, args: [{ $from: id.tenant }, { $from: id.task }], expect: null }

  - id: one-of-two-racing-submissions-wins
    steps:
      - parallel:
          - - { call: submitTask, args: [{ $from: envelope }], expect: { status: { $oneOf: [APPLIED, REPEATED] } } }
          - - call: submitTask
              args: [{ $from: envelope, $with: { taskId: { $from: id.task2 } } }]
              expect: { status: { $oneOf: [APPLIED, REPEATED] } }
      - { call: listTasks, args: [{ $from: id.tenant }], expect: [{ version: 1 }] }
