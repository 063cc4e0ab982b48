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
  - id: a-key-outlives-its-time-by-at-most-a-second
    steps:
      - { call: putFor, args: [kept, one, 100] }
      - { call: put, args: [kept, two] }
      - { call: putFor, args: [swapped, one, 60000] }
      - { call: cas, args: [swapped, one, two], expect: true }
      - { call: putFor, args: [long, one, 60000] }
      - { call: putFor, args: [short, one, 100] }
      - { advance: 1200 }
      - { call: get, args: [short], expect: null }
      - { call: get, args: [long], expect: one }
      - { call: get, args: [kept], expect: two }
      - { call: get, args: [swapped], expect: two }
  - id: a-watcher-gets-each-later-change-once
    steps:
      - { call: put, args: [k, before] }
      - { call: watch, args: [k], as: watcher }
      - { call: put, args: [k, one] }
      - { call: put, args: [k, one] }
      - { call: put, args: [other, two] }
      - { call: cas, args: [k, two, three], expect: false }
      - { call: delete, args: [k], expect: true }
      - { call: delete, args: [k], expect: false }
      - { advance: 1100 }
      - { call: poll, args: [{ $from: watcher }], expect: [one, one, null] }
      - { call: poll, args: [{ $from: watcher }], expect: [] }
      - { call: poll, args: [never-issued], expect: null }
