package dev.coppice.sql.function;

/** An epoch unit is what {@link Transform#TO_EPOCH} or {@link Transform#FROM_EPOCH} counts. */
public record EpochUnit(long micros) implements Property {}
