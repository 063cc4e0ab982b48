$defs:
  MemberId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  LotId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  BidId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  InvoiceId: { type: string, pattern: "^[A-Za-z0-9_-]{1,40}$" }
  Price: { type: integer, minimum: 1, maximum: 10000 }
  Reserve: { type: integer, minimum: 0, maximum: 10000 }
  Credit: { type: integer, minimum: 0, maximum: 25000 }
  Payment: { type: integer, minimum: 1, maximum: 25000 }
  Duration: { type: integer, minimum: 60000, maximum: 604800000 }
  PageSize: { type: integer, minimum: 1, maximum: 25 }
  BuyNowPrice: { oneOf: [{ $ref: "#/$defs/Price" }, { type: "null" }] }
  Cursor: { oneOf: [{ $ref: "#/$defs/LotId" }, { type: "null" }] }
  Member:
    type: object
    properties:
      id: { $ref: "#/$defs/MemberId" }
      credit: { $ref: "#/$defs/Credit" }
      committed: { type: integer }
      proceeds: { type: integer }
      strikes: { type: integer, minimum: 0 }
    required: [id, credit, committed, proceeds, strikes]
    additionalProperties: false
  Lot:
    type: object
    properties:
      id: { $ref: "#/$defs/LotId" }
      number: { type: integer, minimum: 1 }
      seller: { $ref: "#/$defs/MemberId" }
      status: { enum: [open, ended, sold, unsold, withdrawn, defaulted] }
      price: { $ref: "#/$defs/Price" }
      leader: { oneOf: [{ $ref: "#/$defs/MemberId" }, { type: "null" }] }
      minimumBid: { type: integer, minimum: 1 }
      reserveMet: { type: boolean }
      endsAt: { type: integer }
      invoice: { oneOf: [{ $ref: "#/$defs/InvoiceId" }, { type: "null" }] }
    required: [id, number, seller, status, price, leader, minimumBid, reserveMet, endsAt, invoice]
    additionalProperties: false
  Bid:
    type: object
    properties:
      id: { $ref: "#/$defs/BidId" }
      lot: { $ref: "#/$defs/Lot" }
    required: [id, lot]
    additionalProperties: false
  Invoice:
    type: object
    properties:
      id: { $ref: "#/$defs/InvoiceId" }
      lot: { $ref: "#/$defs/LotId" }
      buyer: { $ref: "#/$defs/MemberId" }
      hammer: { $ref: "#/$defs/Price" }
      total: { type: integer, minimum: 1 }
      paid: { type: integer, minimum: 0 }
      dueAt: { type: integer }
      status: { enum: [due, paid, cancelled] }
    required: [id, lot, buyer, hammer, total, paid, dueAt, status]
    additionalProperties: false
  Page:
    type: object
    properties:
      lots: { type: array, items: { $ref: "#/$defs/Lot" } }
      next: { $ref: "#/$defs/Cursor" }
    required: [lots, next]
    additionalProperties: false
  Refusal:
    type: object
    properties:
      error:
        {
          enum:
            [
              not_found,
              invalid,
              wrong_status,
              own_lot,
              suspended,
              too_low,
              credit,
              limit,
              too_early,
              too_late,
              unavailable,
              too_much,
            ],
        }
    required: [error]
    additionalProperties: false
  MemberReply: { oneOf: [{ $ref: "#/$defs/Member" }, { $ref: "#/$defs/Refusal" }] }
  LotReply: { oneOf: [{ $ref: "#/$defs/Lot" }, { $ref: "#/$defs/Refusal" }] }
  BidReply: { oneOf: [{ $ref: "#/$defs/Bid" }, { $ref: "#/$defs/Refusal" }] }
  InvoiceReply: { oneOf: [{ $ref: "#/$defs/Invoice" }, { $ref: "#/$defs/Refusal" }] }
  PageReply: { oneOf: [{ $ref: "#/$defs/Page" }, { $ref: "#/$defs/Refusal" }] }
