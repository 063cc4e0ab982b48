import type { Faults } from "../service.js";

export const variants = {
  "not-found-first": "A request for something missing gets 404 even when it is also invalid.",
  "newest-first": "Lists start with the newest item.",
  "defaults-filled": "Every optional field that was left out comes back with its default.",
  "short-pages": "A page holds at most three items, whatever the limit.",
  "empty-last-page": "A full page always has a cursor, so the last page may be empty.",
  "read-only-refused": "A body that names a read-only field gets 400.",
} as const;

export const faults = {
  "null-items": ["response", "An empty list of announcements has null for its items."],
  "password-listed": ["response", "The list of students shows their passwords."],
  "location-missing": ["response", "A new enrolment comes without its Location header."],
  "cursor-crash": ["response", "The list of students answers 500 to a cursor that it cannot decode."],

  "title-in-bytes": ["input", "A lesson's title is measured in UTF-8 bytes, so valid non-ASCII titles are refused."],
  "patch-range-unchecked": ["input", "PATCH of a course accepts credits outside their range."],
  "filter-unchecked": ["input", "The list of enrolments accepts a status that is not in the enum."],

  "open-delete": ["auth", "An announcement can be deleted without a key."],
  "any-key": ["auth", "Reading a student needs a key to be present, but not to be right."],

  "tags-unsaved": ["create", "A new course's tags are in the response, but are not stored."],
  "lesson-under-any-course": ["create", "A lesson can be read under any course that exists."],
  "message-truncated": ["create", "A new announcement's message is cut to 255 characters."],

  "patch-resets-preview": ["update", "PATCH of a lesson sets freePreview to false unless it is sent."],
  "put-merges": ["update", "PUT of an announcement keeps the optional fields that it leaves out."],
  "conflict-half-written": ["update", "A PATCH of a student that is refused for its email writes its other fields."],
  "zero-ignored": ["update", "PATCH of an enrolment ignores a progressPercent of 0."],
  "created-at-writable": ["update", "PATCH of a course can set createdAt."],

  "deleted-listed": ["delete", "A deleted enrolment stays in its course's list."],
  "put-revives": ["delete", "PUT of a deleted lesson brings it back."],
  "orphaned-announcements": ["delete", "A deleted course's announcements can still be read and written by id."],

  "cursor-repeats": ["paging", "A page of lessons starts with the last item of the page before."],
  "cursor-skips": ["paging", "One announcement is lost between each page and the next."],
  "cursor-drops-filter": ["paging", "The level filter on courses applies to the first page only."],

  "delete-ignores-if-match": ["etag", "DELETE of a course ignores If-Match."],
  "etag-omits-content": ["etag", "A lesson's ETag stays the same when only its content changes."],

  "key-ignored": ["idempotency", "Creating an announcement ignores Idempotency-Key."],
  "last-key-only": ["idempotency", "Creating a course remembers only the latest Idempotency-Key."],

  "if-match-race": ["race", "Two concurrent PATCHes of a course with the same If-Match both succeed."],
  "lost-update": ["race", "Of two concurrent PATCHes of a student's different fields, one is lost."],
  "key-race": ["race", "Two concurrent requests with one Idempotency-Key create two announcements."],
} as const satisfies Faults;
