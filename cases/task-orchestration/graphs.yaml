# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
world:
  schemaVersion: "2.0"
  nodes:
    - { $from: node.start }
    - { $from: node.skill }
    - { $from: node.condition }
    - { $from: node.review }
    - { $from: node.end }
  edges:
    - { from: in, outcome: success, to: read }
    - { from: read, outcome: success, to: pick }
    - { from: pick, outcome: doubt, to: look }
    - { from: pick, outcome: fine, to: out }
    - { from: look, outcome: late, to: out }

stateCases:
  - id: sound
    patches: []
    expected: []
  - id: repeated-node
    patches: [{ path: nodes.5, value: { $from: node.skill } }, { path: nodes.6, value: { $from: node.skill } }]
    expected: [{ kind: repeated-node, node: read }, { kind: repeated-node, node: read }]
  - id: repeat-takes-no-part
    description: It is no second start, and the edge into its id is fine.
    patches: [{ path: nodes.5, value: { $from: node.start, $with: { id: look } } }]
    expected: [{ kind: repeated-node, node: look }]
  - id: no-start
    patches: [{ path: nodes.0, value: { $from: node.skill, $with: { id: in } } }]
    expected: [{ kind: no-start }]
  - id: extra-start
    patches:
      - { path: nodes.5, value: { $from: node.start, $with: { id: side } } }
      - { path: edges.5, value: { from: side, outcome: success, to: read } }
    expected: [{ kind: extra-start, node: side }]
  - id: no-end
    patches: [{ path: nodes.4, value: { $from: node.skill, $with: { id: out } } }]
    expected: [{ kind: no-end }]
  - id: two-ends
    patches:
      - { path: nodes.5, value: { $from: node.end, $with: { id: sorry } } }
      - { path: edges.5, value: { from: read, outcome: failure, to: sorry } }
    expected: []
  - id: unknown-source
    patches: [{ path: edges.5, value: { from: Read, outcome: success, to: out } }]
    expected: [{ kind: unknown-source, edge: 5 }]
  - id: unknown-target
    patches: [{ path: edges.5, value: { from: read, outcome: failure, to: constructor } }]
    expected: [{ kind: unknown-target, edge: 5 }]
  - id: no-way-through-an-unknown-node
    patches: [{ path: edges.2.to, value: gap }, { path: edges.5, value: { from: gap, outcome: success, to: look } }]
    expected: [{ kind: unknown-source, edge: 5 }, { kind: unknown-target, edge: 2 }, { kind: unreachable, node: look }]
  - id: into-start
    patches: [{ path: edges.5, value: { from: look, outcome: failure, to: in } }]
    expected: [{ kind: into-start, edge: 5 }]
  - id: out-of-end
    patches: [{ path: edges.5, value: { from: out, outcome: success, to: read } }]
    expected: [{ kind: out-of-end, edge: 5 }]
  - id: repeated-edge
    patches: [{ path: edges.5, value: { from: pick, outcome: fine, to: look } }]
    expected: [{ kind: repeated-edge, edge: 5 }]
  - id: two-outcomes-to-one-node
    patches: [{ path: edges.5, value: { from: read, outcome: failure, to: pick } }]
    expected: []
  - id: guard-without-edge
    patches: [{ path: edges.2.outcome, value: Doubt }]
    expected: [{ kind: missing-edge, node: pick, outcome: doubt }]
  - id: default-without-edge
    patches: [{ path: edges.3.outcome, value: other }]
    expected: [{ kind: missing-edge, node: pick, outcome: fine }]
  - id: review-timeout-without-edge
    patches: [{ path: edges.4.outcome, value: success }]
    expected: [{ kind: missing-edge, node: look, outcome: late }]
  - id: wait-timeout-without-edge
    patches: [{ path: nodes.3, value: { $from: node.wait, $with: { id: look, config.timeoutOutcome: fine } } }]
    expected: [{ kind: missing-edge, node: look, outcome: fine }]
  - id: missing-outcome-is-listed-once
    patches:
      [{ path: nodes.2.config.guards.0.outcome, value: odd }, { path: nodes.2.config.defaultOutcome, value: odd }]
    expected: [{ kind: missing-edge, node: pick, outcome: odd }]
  - id: unreachable
    patches: [{ path: edges.2.to, value: out }]
    expected: [{ kind: unreachable, node: look }]
  - id: dead-end
    patches: [{ path: edges.4.to, value: look }]
    expected: [{ kind: dead-end, node: look }]
  - id: condition-on-itself
    patches: [{ path: edges.5, value: { from: pick, outcome: again, to: pick } }]
    expected: [{ kind: condition-cycle, node: pick }]
  - id: two-conditions-on-a-cycle
    patches:
      - { path: nodes.5, value: { $from: node.condition, $with: { id: next, config.guards: [] } } }
      - { path: edges.3.to, value: next }
      - { path: edges.5, value: { from: next, outcome: fine, to: pick } }
    expected: [{ kind: condition-cycle, node: pick }, { kind: condition-cycle, node: next }]
  - id: condition-before-a-cycle
    patches:
      - { path: nodes.5, value: { $from: node.condition, $with: { id: next, config.guards: [] } } }
      - { path: edges.5, value: { from: pick, outcome: more, to: next } }
      - { path: edges.6, value: { from: next, outcome: fine, to: next } }
      - { path: edges.7, value: { from: next, outcome: done, to: out } }
    expected: [{ kind: condition-cycle, node: next }]
  - id: cycle-through-a-skill
    patches: [{ path: edges.5, value: { from: pick, outcome: again, to: read } }]
    expected: []
  - id: in-without-array
    patches: [{ path: nodes.2.config.guards.0.test.value, value: MISMATCH }]
    expected: [{ kind: in-needs-array, node: pick, guard: 0 }]
  - id: in-with-empty-array
    patches: [{ path: nodes.2.config.guards.0.test.value, value: [] }]
    expected: []
  - id: eq-without-array
    patches: [{ path: nodes.2.config.guards.0.test, value: { path: input.a, operator: eq, value: 1 } }]
    expected: []
  - id: ordered-by-kind-then-place
    patches:
      - { path: nodes.5, value: { $from: node.wait } }
      - { path: edges.5, value: { from: out, outcome: success, to: in } }
    expected:
      - { kind: into-start, edge: 5 }
      - { kind: out-of-end, edge: 5 }
      - { kind: missing-edge, node: wait, outcome: late }
      - { kind: unreachable, node: wait }
      - { kind: dead-end, node: wait }
