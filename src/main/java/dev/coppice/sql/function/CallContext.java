package dev.coppice.sql.function;

import java.time.Instant;

/** A call context answers what a function may ask of the statement that calls it. */
public interface CallContext {

    Instant now();

    String user();

    DefaultZone zone();
}
