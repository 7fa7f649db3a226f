package dev.coppice.engine.duckdb.cache;

import java.util.List;

/**
 * Says what a file of the scan cache holds. It is stored in that file, under DuckDB's checksums.
 *
 * @param form of the values; a file of another form is thrown away
 * @param table the name of the one that it was made for, to find it by; what it serves depends on its sources alone
 * @param columns their ids, in the order of the source files' schema
 */
record Manifest(int form, String table, List<Integer> columns, List<Source> sources) {
    /** Raise it when a type comes to be held in another way. */
    static final int FORM = 2;

    /** Names a Parquet file. No path is ever used for a second one. */
    record Source(String path, int blocks) {}
}
