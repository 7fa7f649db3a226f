package dev.coppice.format.option;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;

/**
 * Says how to write a user's file: its format, header, delimiter and compression.
 *
 * @param compression NONE or GZIP, or for Parquet also SNAPPY or ZSTD
 * @param forSpreadsheet whether a CSV file is for people, so that no text can act as a formula
 */
public record WriteOptions(
        FileFormat format, boolean header, String delimiter, String compression, boolean forSpreadsheet) {
    public static final String NONE = "NONE";

    public static final WriteOptions SPREADSHEET = new WriteOptions(FileFormat.CSV, true, ",", NONE, true);

    public WriteOptions {
        if (delimiter.contains("\"")) {
            throw CoppiceException.invalid("The option field_delimiter cannot hold a double quote");
        }
    }

    /** With a header, and compressed only if it is Parquet. */
    public static WriteOptions of(FileFormat format) {
        return new WriteOptions(format, true, ",", format == FileFormat.PARQUET ? "SNAPPY" : NONE, false);
    }

    /** Takes the options that EXPORT DATA has for the files' content. */
    public static WriteOptions take(FormatOptions options) {
        FileFormat format = options.take("format", FileFormat::named).orElse(FileFormat.CSV);
        String[] codecs = format == FileFormat.PARQUET
                ? new String[] {NONE, "GZIP", "SNAPPY", "ZSTD"}
                : new String[] {NONE, "GZIP"};
        return new WriteOptions(
                format,
                options.flag("header").orElse(false),
                options.delimiter().orElse(","),
                options.choice("compression", codecs).orElse(of(format).compression),
                false);
    }

    /** As in BigQuery, an export refuses nested columns in CSV. A download has them as JSON. */
    public void checkExportable(Schema schema) {
        for (Column column : schema.columns()) {
            if (format == FileFormat.CSV && !(column.type() instanceof ScalarType)) {
                throw CoppiceException.invalid(
                        "Operation cannot be performed on a nested schema. Field: " + column.name());
            }
        }
    }
}
