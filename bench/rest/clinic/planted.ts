import type { Faults } from "../service.js";

export const variants = {
  "missing-before-invalid": "A request that is invalid and names a missing record gets 404, not 400, 415 or 422.",
  "newest-first": "Lists run from the newest record to the oldest.",
  "defaults-filled": "Responses spell out the members that have their default value.",
  "small-pages": "A page holds at most 10 records, and meta.per_page says so.",
  "sparse-ids": "Ids are large and not consecutive.",
  "key-in-use": "A create takes a moment, during which a repeat of its Idempotency-Key gets 409.",
} as const;

export const faults = {
  "pin-in-list": ["response", "The list of owners shows the writeOnly portal_pin."],
  "weight-as-text": ["response", "Reading one pet gives weight_kg as a string, as a decimal column does."],
  "past-last-page-500": ["response", "A page past the end of a list of vaccinations that is not empty gives 500."],

  "name-in-utf16": ["input", "A pet's name is measured in UTF-16 units, so a long one with emoji is refused."],
  "per-page-unbounded": ["input", "The list of staff accepts a per_page above its maximum."],
  "long-key-accepted": ["input", "Creating an owner accepts an Idempotency-Key above its maximum length."],
  "patch-skips-enum": ["input", "PATCH of an appointment accepts any string as its status."],

  "open-delete": ["auth", "Deleting a vaccination needs no credentials."],
  "any-token": ["auth", "The staff operations accept any bearer token."],

  "notes-truncated": ["create", "A new vaccination's notes are echoed whole, but stored cut to 255 characters."],
  "false-becomes-default": ["create", "A staff member created with active false is stored as active."],
  "siblings-vaccinations": ["create", "A pet's list of vaccinations has those of the owner's other pets too."],

  "shallow-merge": ["update", "PATCH of one member of an owner's address drops the address's other members."],
  "put-merges": ["update", "PUT of a staff member keeps the optional members that it leaves out."],
  "refused-patch-applied": ["update", "A PATCH of a pet that is refused with 422 still saves its valid members."],
  "created-at-writable": ["update", "PUT of a pet sets the readOnly created_at."],

  "deleted-in-filtered-list": ["delete", "A deleted staff member is still listed when the list is filtered."],
  "put-revives": ["delete", "PUT of a deleted vaccination succeeds and brings it back."],
  "orphaned-pets": ["delete", "The pets of a deleted owner can still be read and written at their own paths."],

  "pages-overlap": ["paging", "Each page of pets after the first starts one record early."],
  "last-filter-wins": ["paging", "The list of appointments ignores pet_id when status is given too."],
  "total-ignores-filter": ["paging", "The total of a filtered list of pets counts all of the owner's pets."],

  "delete-ignores-if-match": ["etag", "DELETE of an appointment goes ahead on a stale If-Match."],
  "etag-misses-address": ["etag", "An owner's ETag stays the same when a PATCH names only the address."],
  "weak-if-match": ["etag", "If-Match on a staff member is compared weakly, so W/ before the current ETag passes."],

  "only-last-key": [
    "idempotency",
    "Only the latest Idempotency-Key of appointments is kept: an earlier one creates again.",
  ],
  "key-ignores-body": ["idempotency", "An owner's Idempotency-Key with another body gets the first 201, not 422."],

  "if-match-race": ["race", "Two PUTs of a staff member with the same If-Match both succeed."],
  "lost-patch": ["race", "Of two concurrent PATCHes of different members of a pet, one is lost."],
  "key-race": ["race", "Two concurrent creates of an owner with one Idempotency-Key make two owners."],
} as const satisfies Faults;
