package dev.coppice.format.option;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Optional;

/**
 * Says how to write a user's file: its format, header, delimiter and compression.
 *
 * @param compression one of its format's {@link #codecs}
 * @param forSpreadsheet whether a CSV file is for people, so that no text can act as a formula
 */
public record WriteOptions(
        FileFormat format,
        boolean header,
        String delimiter,
        String compression,
        boolean forSpreadsheet,
        AvroTimes avroTimes) {
    public static final String NONE = "NONE";
    public static final String LOGICAL_TYPES = "use_avro_logical_types";

    public static final WriteOptions SPREADSHEET = new WriteOptions(FileFormat.CSV, true, ",", NONE, true);

    public WriteOptions {
        if (format == FileFormat.ORC) {
            throw CoppiceException.invalid("ORC files can be read, but not written. Use CSV, JSON, PARQUET or AVRO.");
        }
        if (delimiter.contains("\"")) {
            throw CoppiceException.invalid("The option field_delimiter cannot hold a double quote");
        }
    }

    public WriteOptions(
            FileFormat format, boolean header, String delimiter, String compression, boolean forSpreadsheet) {
        this(format, header, delimiter, compression, forSpreadsheet, AvroTimes.LOGICAL);
    }

    /** With a header, and compressed only if it is Parquet. */
    public static WriteOptions of(FileFormat format) {
        return new WriteOptions(format, true, ",", format == FileFormat.PARQUET ? "SNAPPY" : NONE, false);
    }

    /**
     * Takes the options that EXPORT DATA has for the files' content.
     *
     * @param textTimes what it means to do without Avro's logical types
     */
    public static WriteOptions take(FormatOptions options, AvroTimes textTimes) {
        FileFormat format = options.take("format", WriteOptions::writable).orElse(FileFormat.CSV);
        return new WriteOptions(
                format,
                options.flag("header").orElse(false),
                options.delimiter().orElse(","),
                options.choice("compression", codecs(format).toArray(String[]::new))
                        .orElse(of(format).compression),
                false,
                options.flag(LOGICAL_TYPES).orElse(true) ? AvroTimes.LOGICAL : textTimes);
    }

    private static Optional<FileFormat> writable(String name) {
        return FileFormat.named(name).filter(format -> format != FileFormat.ORC);
    }

    static List<String> codecs(FileFormat format) {
        return switch (format) {
            case PARQUET -> List.of(NONE, "GZIP", "SNAPPY", "ZSTD");
            case AVRO -> List.of(NONE, "DEFLATE", "SNAPPY");
            case CSV, NEWLINE_DELIMITED_JSON, ORC -> List.of(NONE, "GZIP");
        };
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
