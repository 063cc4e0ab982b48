# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  - { id: lease, valid: true, value: { token: t, expiresAt: 1000 } }
  - { id: lease-without-token, valid: false, at: token, value: { expiresAt: 1000 } }
  - { id: largest-amount, definition: Amount, valid: true, value: 100 }
  - { id: amount-too-large, definition: Amount, valid: false, value: 101 }

sequences:
  - id: lease-ends-at-its-deadline
    steps:
      - { call: acquire, args: [1000], as: lease, rule: acquire.granted }
      - { advance: 999 }
      - { call: acquire, args: [1000], expect: null }
      - { call: add, args: [{ $from: lease.token }, 2], expect: added }
      - { advance: 1 }
      - { call: add, args: [{ $from: lease.token }, 3], expect: no-lease }
      - { call: read, expect: 2 }

  - id: new-lease-fences-the-old
    steps:
      - { call: acquire, args: [1], as: old, rule: acquire.granted }
      - { advance: 1 }
      - { call: acquire, args: [1000], as: new, rule: acquire.granted }
      - { call: add, args: [{ $from: old.token }, 1], expect: no-lease }
      - { call: add, args: [{ $from: new.token }, 5], expect: added }
      - { call: read, expect: 5 }
