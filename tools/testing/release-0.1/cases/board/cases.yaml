samples:
  note: { id: n1, text: hello }
shapeCases:
  - { id: a-note, valid: true, value: { $from: note } }
  - { id: empty-id, valid: false, at: id, value: { $from: note, $with: { id: "" } } }
sequences:
  - id: posting-needs-the-key
    steps:
      - { call: post, args: [bad, hello], rule: auth, expect: { status: 401 } }
  - id: a-note-is-removed
    steps:
      - { call: post, args: [good, hello], as: posted }
      - { call: remove, args: [good, { $from: posted.id }], expect: { status: 200 } }
      - { call: read, expect: { notes: [] } }
  - id: a-note-expires
    steps:
      - { call: post, args: [good, hello] }
      - { advance: 60000 }
      - { call: post, args: [good, hello], expect: { status: 201 } }
