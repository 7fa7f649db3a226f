package dev.coppice.engine.spark.sql;

/** A plan has a part for which Spark cannot give BigQuery's answer. */
final class Refusal extends RuntimeException {
    /** @param part such as "function IFERROR" */
    Refusal(String part) {
        super("Spark has no exact form of " + part, null, false, false);
    }
}
