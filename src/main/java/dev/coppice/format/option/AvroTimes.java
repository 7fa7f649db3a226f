package dev.coppice.format.option;

/** Says which dates and times an Avro file holds as logical types. The others are text. */
public enum AvroTimes {
    LOGICAL,
    /** What an extract job writes by default. */
    LOGICAL_TIMESTAMPS,
    TEXT
}
