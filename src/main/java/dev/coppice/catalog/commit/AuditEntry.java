package dev.coppice.catalog.commit;

import java.time.Instant;

/** A deletion, or a change to who may do what. */
public record AuditEntry(Instant time, String user, String action) {}
