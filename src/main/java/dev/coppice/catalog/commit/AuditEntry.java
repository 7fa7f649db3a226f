package dev.coppice.catalog.commit;

import java.time.Instant;

/** One line of the audit list records a deletion, or a change to who may do what. */
public record AuditEntry(Instant time, String user, String action) {}
