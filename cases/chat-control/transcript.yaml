# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: page-alone
    steps:
      - {
          call: fold,
          args: [{ $from: halfPage }, []],
          rule: fold.page,
          expect: [{ complete: false, blocks: [{ text: Looking }], id: m1 }],
        }
  - id: fragments-join-in-order
    steps:
      - {
          call: fold,
          args:
            [
              {
                $from: page,
                $with:
                  {
                    entries:
                      [
                        {
                          $from: entry,
                          $with:
                            {
                              content:
                                [
                                  { $from: fragment, $with: { text: c, block: 1 } },
                                  { $from: fragment, $with: { text: b, fragment: 1 } },
                                  { $from: fragment, $with: { text: a } },
                                ],
                            },
                        },
                      ],
                  },
              },
              [],
            ],
          rule: fold.page,
          expect: [{ complete: true, blocks: [{ text: ab }, { text: c }] }],
        }
  - id: parts-join-across-page-and-stream
    steps:
      - {
          call: fold,
          args: [{ $from: halfPage }, [{ $from: firstPart }, { $from: secondPart }]],
          rule: fold.repeat,
          expect:
            [
              {
                complete: true,
                blocks: [{ type: text, text: Looking now }, { type: tool-call, call: t1, name: search, text: "{}" }],
              },
            ],
        }
  - id: roles-from-events-alone
    steps:
      - {
          call: fold,
          args: [{ $from: page }, [{ $from: userSays }, { $from: engineSays }]],
          rule: fold.message-end,
          expect: [{ role: user, blocks: [{ text: "Ready?" }] }, { role: assistant, blocks: [{ text: Yes. }] }],
        }
  - id: page-already-holds-an-event
    steps:
      - {
          call: fold,
          args: [{ $from: userPage }, [{ $from: userSays }, { $from: engineSays }]],
          rule: fold.repeat,
          expect: [{ role: user, blocks: [{ text: "Ready?" }] }, { role: assistant, blocks: [{ text: Yes. }] }],
        }
  - id: deltas-append
    steps:
      - {
          call: fold,
          args:
            [
              { $from: page },
              [
                { $from: event, $with: { sequence: 1, content.0.text: a } },
                { $from: event, $with: { sequence: 2, content.0.text: b, role: null } },
              ],
            ],
          rule: fold.delta,
          expect: [{ complete: false, blocks: [{ text: ab }], role: assistant }],
        }
  - id: delta-follows-the-stored-part
    steps:
      - {
          call: fold,
          args: [{ $from: halfPage }, [{ $from: event, $with: { sequence: 5, content.0.text: " on" } }]],
          rule: fold.delta,
          expect: [{ complete: false, blocks: [{ text: Looking on }] }],
        }
  - id: delta-after-the-last-part
    steps:
      - {
          call: fold,
          args: [{ $from: userPage }, [{ $from: event, $with: { sequence: 2, content.0.text: late, role: null } }]],
          rule: fold.delta,
          expect: [{ complete: true, blocks: [{ text: "Ready?" }] }],
        }
  - id: repeated-delta
    steps:
      - {
          call: fold,
          args:
            [
              { $from: page },
              [
                { $from: event, $with: { sequence: 1, content.0.text: a } },
                { $from: event, $with: { sequence: 1, content.0.text: a } },
                { $from: event, $with: { sequence: 2, content.0.text: b } },
              ],
            ],
          rule: fold.repeat,
          expect: [{ complete: false, blocks: [{ text: ab }] }],
        }
  - id: end-replaces-deltas
    steps:
      - {
          call: fold,
          args:
            [
              { $from: page },
              [
                { $from: event, $with: { sequence: 1, content.0.text: drft } },
                { $from: ending, $with: { sequence: 2, content.0.text: draft } },
              ],
            ],
          rule: fold.message-end,
          expect: [{ complete: true, blocks: [{ text: draft }] }],
        }
  - id: parts-out-of-order
    steps:
      - {
          call: fold,
          args:
            [
              { $from: page },
              [
                { $from: ending, $with: { sequence: 1, content.0.text: b, part: 1 } },
                { $from: ending, $with: { sequence: 2, content.0.text: a, lastPart: false } },
              ],
            ],
          rule: fold.message-end,
          expect: [{ complete: true, blocks: [{ text: ab }] }],
        }
  - id: missing-part-is-incomplete
    steps:
      - {
          call: fold,
          args: [{ $from: page }, [{ $from: ending, $with: { sequence: 1, content.0.text: b, part: 1 } }]],
          rule: fold.message-end,
          expect: [{ complete: false, blocks: [{ text: b }] }],
        }
  - id: other-events-only-count
    steps:
      - {
          call: fold,
          args: [{ $from: page }, [{ $from: event, $with: { type: status } }]],
          rule: fold.page,
          expect: [],
        }
  - id: gap-after-the-page
    steps:
      - {
          call: fold,
          args: [{ $from: page }, [{ $from: event, $with: { sequence: 2, content.0.text: a } }]],
          rule: fold.gap,
          expect: new-page,
        }
  - id: gap-between-events
    steps:
      - {
          call: fold,
          args:
            [
              { $from: page },
              [
                { $from: event, $with: { sequence: 1, content.0.text: a } },
                { $from: event, $with: { sequence: 3, content.0.text: b } },
              ],
            ],
          rule: fold.gap,
          expect: new-page,
        }
  - id: other-epoch
    steps:
      - {
          call: fold,
          args:
            [{ $from: userPage }, [{ $from: event, $with: { sequence: 1, content.0.text: a, streamEpoch: later } }]],
          rule: fold.other-epoch,
          expect: new-page,
        }
