# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
samples:
  node:
    start: { id: in, type: start, config: {} }
    end: { id: out, type: end, config: {} }
    skill: { id: read, type: skill, config: { skillCode: read, skillVersion: 1 } }
    condition:
      id: pick
      type: condition
      config:
        guards: [{ outcome: doubt, test: { path: nodes.read.matchStatus, operator: in, value: [MISMATCH] } }]
        defaultOutcome: fine
    delegate: { id: ask, type: delegate_task, config: { taskType: check, roleCode: clerk } }
    wait: { id: wait, type: wait_input, config: { correlationKey: expected, timeoutSeconds: 30, timeoutOutcome: late } }
    review: { id: look, type: human_review, config: { reviewPolicy: any, timeoutSeconds: 20, timeoutOutcome: late } }

  reviewGraph:
    schemaVersion: "2.0"
    nodes: [{ $from: node.start }, { $from: node.review }, { $from: node.wait }, { $from: node.end }]
    edges:
      - { from: in, outcome: success, to: look }
      - { from: look, outcome: success, to: out }
      - { from: look, outcome: late, to: wait }
      - { from: wait, outcome: success, to: out }
      - { from: wait, outcome: late, to: look }

  delegateGraph:
    schemaVersion: "2.0"
    nodes:
      - { $from: node.end }
      - { $from: node.start }
      - { $from: node.delegate, $with: { inputMapping: { n: input.box } } }
      - { $from: node.review }
    edges:
      - { from: in, outcome: success, to: ask }
      - { from: ask, outcome: success, to: out }
      - { from: ask, outcome: failure, to: look }
      - { from: look, outcome: late, to: out }

  overrideGraph:
    schemaVersion: "2.0"
    nodes:
      - { $from: node.start }
      - { $from: node.skill, $with: { config.timeoutSeconds: 5, config.maxAttempts: 1 } }
      - { $from: node.review }
      - { $from: node.end }
    edges:
      - { from: in, outcome: success, to: read }
      - { from: read, outcome: failure, to: look }
      - { from: look, outcome: failure, to: out }
      - { from: look, outcome: late, to: read }

  # Each input is tested, and then the flow waits again. The key that it waits under shows which guard held.
  guardGraph:
    schemaVersion: "2.0"
    nodes:
      - { $from: node.start }
      - { $from: node.wait, $with: { id: w, config.correlationKey: else } }
      - id: pick
        type: condition
        config:
          guards:
            - { outcome: eq, test: { path: nodes.w.v, operator: eq, value: { a: 1, b: [2] } } }
            - { outcome: in, test: { path: nodes.w.v, operator: in, value: [1, null, { a: 1, b: [2] }] } }
            - { outcome: exists, test: { path: nodes.w.v.0, operator: exists, value: false } }
          defaultOutcome: else
      - { $from: node.wait, $with: { id: eq, config.correlationKey: eq } }
      - { $from: node.wait, $with: { id: has, config.correlationKey: exists } }
      - $from: node.end
        $with:
          inputMapping:
            { box: input.box, type: task.taskType, first: nodes.in, gone: input.box.0, own: input.constructor }
    edges:
      - { from: in, outcome: success, to: w }
      - { from: w, outcome: success, to: pick }
      - { from: w, outcome: late, to: out }
      - { from: pick, outcome: else, to: w }
      - { from: pick, outcome: eq, to: eq }
      - { from: pick, outcome: exists, to: has }
      - { from: pick, outcome: in, to: out }
      - { from: eq, outcome: success, to: w }
      - { from: eq, outcome: late, to: w }
      - { from: has, outcome: success, to: w }
      - { from: has, outcome: late, to: w }

  containerSealGraph:
    schemaVersion: "2.0"
    nodes:
      - { $from: node.start }
      - { $from: node.skill }
      - id: match
        type: condition
        config:
          guards:
            - { outcome: match, test: { path: nodes.read.matchStatus, operator: eq, value: MATCH } }
            - { outcome: doubt, test: { path: nodes.read.matchStatus, operator: in, value: [MISMATCH, AMBIGUOUS] } }
          defaultOutcome: missing
      - { $from: node.review }
      - { $from: node.wait }
      - { $from: node.skill, $with: { id: reply, config.skillCode: reply } }
      - { $from: node.end }
    edges:
      - { from: in, outcome: success, to: read }
      - { from: read, outcome: success, to: match }
      - { from: match, outcome: match, to: reply }
      - { from: match, outcome: doubt, to: look }
      - { from: match, outcome: missing, to: wait }
      - { from: look, outcome: success, to: reply }
      - { from: look, outcome: late, to: out }
      - { from: wait, outcome: success, to: read }
      - { from: wait, outcome: late, to: look }
      - { from: reply, outcome: success, to: out }
