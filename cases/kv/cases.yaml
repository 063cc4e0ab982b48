# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  - { id: a-key-of-one-character, valid: true, value: k }
  - { id: an-empty-key, valid: false, value: "" }
sequences:
  - id: a-put-replaces-the-value
    steps:
      - { call: get, args: [k], expect: null }
      - { call: put, args: [k, one] }
      - { call: put, args: [k, two] }
      - { call: get, args: [k], expect: two }
  - id: the-empty-value-is-not-absence
    steps:
      - { call: cas, args: [k, "", one], expect: false }
      - { call: put, args: [k, ""] }
      - { call: get, args: [k], expect: "" }
      - { call: cas, args: [k, null, one], expect: false }
      - { call: delete, args: [k], expect: true }
  - id: a-deleted-key-is-gone
    steps:
      - { call: put, args: [k, one] }
      - { call: delete, args: [k], expect: true }
      - { call: delete, args: [k], expect: false }
      - { call: get, args: [k], expect: null }
  - id: cas-stores-only-over-what-is-expected
    steps:
      - { call: cas, args: [k, null, one], expect: true }
      - { call: cas, args: [k, One, two], expect: false }
      - { call: get, args: [k], expect: one }
      - { call: cas, args: [k, one, two], expect: true }
      - { call: get, args: [k], expect: two }
  - id: keys-are-compared-exactly
    steps:
      - { call: put, args: [k, one] }
      - { call: get, args: [K], expect: null }
      - { call: get, args: ["k "], expect: null }
      - { call: put, args: [kk, two] }
      - { call: delete, args: [k], expect: true }
      - { call: get, args: [kk], expect: two }
  - id: appends-add-up-from-nothing
    steps:
      - { call: append, args: [k, ""] }
      - { call: get, args: [k], expect: "" }
      - { call: append, args: [k, one] }
      - { call: append, args: [k, two] }
      - { call: get, args: [k], expect: onetwo }
