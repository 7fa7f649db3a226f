package dev.coppice.format.parquet;

import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.format.typed.Conversion;
import dev.coppice.type.Type;

/** How to get a {@code type} from a Parquet file: DuckDB's SQL gives a {@code held}, which is then converted. */
record ParquetValue(Type type, String sql, Type held, Conversion conversion) {

    /** One that DuckDB makes by itself, with no loss. */
    static ParquetValue direct(Type type, String sql) {
        return new ParquetValue(type, sql, type, Conversion.NONE);
    }

    static ParquetValue absent(Type type) {
        return direct(type, "NULL::" + DuckDbTypes.name(type));
    }
}
