package dev.coppice.engine.duckdb;

import dev.coppice.type.Type;
import java.util.List;

/**
 * A SELECT to run, and the types of its columns.
 *
 * @param check throws if its rows are not to be trusted
 * @param cleanUp runs once DuckDB has done with it, however it ends
 */
record Request(String sql, List<Type> types, ScannedTables tables, Mode mode, Runnable check, Runnable cleanUp) {

    /**
     * The settings that it needs of its connection.
     *
     * @param cachesFooters whether its files never change and are likely to be read again; the footers of slices would
     *     only pile up
     * @param keepsOrder whether rows that nothing sorts come in the order that they were read in
     * @param fillsChunks whether DuckDB may copy the rows of small chunks into full ones, which it does outside its limit
     * @param namesTables whether its profile must tell its tables apart
     */
    record Mode(
            boolean cachesFooters,
            boolean keepsOrder,
            boolean fillsChunks,
            boolean namesTables,
            boolean tellsProgress) {}

    static Request of(String sql, List<Type> types) {
        return new Request(
                sql, types, ScannedTables.NONE, new Mode(false, true, true, false, true), () -> {}, () -> {});
    }

    Request andThen(Runnable moreCleanUp) {
        return new Request(sql, types, tables, mode, check, () -> {
            cleanUp.run();
            moreCleanUp.run();
        });
    }
}
