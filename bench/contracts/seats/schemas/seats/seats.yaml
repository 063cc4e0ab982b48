$defs:
  ShowId: { type: string, pattern: "^[a-z][a-z0-9-]{0,23}$" }
  ReservationId: { type: string, pattern: "^[a-z][a-z0-9-]{0,23}$" }
  Customer: { type: string, pattern: "^[a-z][a-z0-9-]{0,23}$" }
  Seat: { type: integer, minimum: 1, maximum: 40 }
  Price: { type: integer, minimum: 0, maximum: 50000 }
  Money: { type: integer, minimum: 0 }
  Instant: { type: string, format: date-time }
  Version: { type: integer, minimum: 1 }
  Reservation:
    type: object
    properties:
      id: { $ref: "#/$defs/ReservationId" }
      showId: { $ref: "#/$defs/ShowId" }
      customer: { $ref: "#/$defs/Customer" }
      seats: { type: array, items: { $ref: "#/$defs/Seat" } }
      admitted: { type: array, items: { $ref: "#/$defs/Seat" } }
      status: { enum: [held, booked, expired, cancelled] }
      version: { $ref: "#/$defs/Version" }
      heldUntil: { $ref: "#/$defs/Instant" }
      total: { $ref: "#/$defs/Money" }
      refunded: { $ref: "#/$defs/Money" }
    required: [id, showId, customer, seats, admitted, status, version, heldUntil, total, refunded]
    additionalProperties: false
  NewShow:
    type: object
    properties:
      id: { $ref: "#/$defs/ShowId" }
      startsAt: { $ref: "#/$defs/Instant" }
      capacity: { type: integer, minimum: 1, maximum: 40 }
      price: { $ref: "#/$defs/Price" }
    required: [id, startsAt, capacity, price]
    additionalProperties: false
  PriceChange:
    type: object
    properties:
      show: { $ref: "#/$defs/ShowId" }
      price: { $ref: "#/$defs/Price" }
    required: [show, price]
    additionalProperties: false
  HoldRequest:
    type: object
    properties:
      id: { $ref: "#/$defs/ReservationId" }
      show: { $ref: "#/$defs/ShowId" }
      customer: { $ref: "#/$defs/Customer" }
      seats: { type: array, items: { $ref: "#/$defs/Seat" }, minItems: 1, maxItems: 4, uniqueItems: true }
    required: [id, show, customer, seats]
    additionalProperties: false
  ForReservation:
    type: object
    properties:
      reservation: { $ref: "#/$defs/ReservationId" }
    required: [reservation]
    additionalProperties: false
  ForShow:
    type: object
    properties:
      show: { $ref: "#/$defs/ShowId" }
    required: [show]
    additionalProperties: false
  Payment:
    type: object
    properties:
      reservation: { $ref: "#/$defs/ReservationId" }
      paid: { $ref: "#/$defs/Money" }
    required: [reservation, paid]
    additionalProperties: false
  SeatChange:
    type: object
    properties:
      booking: { $ref: "#/$defs/ReservationId" }
      from: { $ref: "#/$defs/Seat" }
      to: { $ref: "#/$defs/Seat" }
      ifVersion: { $ref: "#/$defs/Version" }
    required: [booking, from, to, ifVersion]
    additionalProperties: false
  Admission:
    type: object
    properties:
      ticket: { $ref: "#/$defs/ReservationId" }
      seat: { $ref: "#/$defs/Seat" }
    required: [ticket, seat]
    additionalProperties: false
  Lookup:
    type: object
    properties:
      id: { $ref: "#/$defs/ReservationId" }
    required: [id]
    additionalProperties: false
  Found: { oneOf: [{ $ref: "#/$defs/Reservation" }, { type: "null" }] }
  SeatMap: { type: array, items: { enum: [free, held, booked] } }
