package dev.coppice.engine.duckdb.cache;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.type.ScalarType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;

/** Chooses the type and the compression in which the scan cache holds each column. */
final class ColumnForms {
    private ColumnForms() {}

    /** Text that seldom repeats in a row group is left uncompressed. It takes thrice the room, and half the time. */
    static String definitions(String rowGroup, Statement statement) throws SQLException {
        String first = "(" + rowGroup + ")";
        StringJoiner definitions = new StringJoiner(", ", " (", ")");
        try (ResultSet column = statement.executeQuery("SELECT column_name, column_type,"
                + " column_type = 'VARCHAR' AND share > 0.4 FROM (DESCRIBE " + first + ") POSITIONAL JOIN"
                + " (UNPIVOT (SELECT approx_count_distinct(COLUMNS(*)) / count(*) FROM " + first + ")"
                + " ON COLUMNS(*) INTO NAME name VALUE share)")) {
            while (column.next()) {
                definitions.add(column.getString(1) + " " + column.getString(2)
                        + (column.getBoolean(3) ? " USING COMPRESSION uncompressed" : ""));
            }
        }
        return definitions.toString();
    }

    /** The casts that put a NUMERIC in 64 bits, if the footers show that it fits. DuckDB rescales 128 bits slowly. */
    static String narrowing(Column column, List<FileStatistics> footers) {
        if (column.type() != ScalarType.NUMERIC) {
            return "";
        }
        int places = FileStatistics.decimalPlaces(footers.stream(), column);
        double largest = FileStatistics.magnitude(footers.stream(), column);
        return largest * Math.pow(10, places) < 1e17
                ? (largest < 1e8 ? "::DECIMAL(18,9)" : "") + "::DECIMAL(18," + places + ")"
                : "";
    }
}
