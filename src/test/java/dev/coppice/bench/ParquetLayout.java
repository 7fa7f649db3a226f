package dev.coppice.bench;

/** The ways in which DuckDB's user might keep a table as Parquet, all with their rows in the order of Coppice's. */
enum ParquetLayout {
    HIVE("Hive", true, "v1"),
    HIVE_V2("Hive, v2", true, "v2"),
    SORTED("one file", false, "v1"),
    SORTED_V2("one file, v2", false, "v2");

    final String label;
    final boolean hive;

    private final String version;

    ParquetLayout(String label, boolean hive, String version) {
        this.label = label;
        this.hive = hive;
        this.version = version;
    }

    /** From DuckDB's own table, which is sorted. Partitioning would not keep that order by itself. */
    String copy(Bench bench, Facts table) {
        return "COPY (SELECT *%s FROM %s) TO %s (FORMAT parquet, PARQUET_VERSION %s%s)"
                .formatted(
                        hive ? ", " + table.partition() + " AS part" : "",
                        table.name(),
                        bench.path(file(table)),
                        version,
                        hive ? ", PARTITION_BY (part), ORDER_BY (" + table.clustering() + ", created), OVERWRITE" : "");
    }

    /** Puts the files in the place of DuckDB's own table, for one connection. */
    String view(Bench bench, Facts table) {
        return "CREATE TEMP VIEW %s AS FROM read_parquet(%s, hive_partitioning = %s)"
                .formatted(table.name(), bench.path(file(table) + (hive ? "/*/*.parquet" : "")), hive);
    }

    private String file(Facts table) {
        return table.name() + "-" + version + (hive ? "-hive" : ".parquet");
    }
}
