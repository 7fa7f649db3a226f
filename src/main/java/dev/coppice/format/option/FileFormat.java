package dev.coppice.format.option;

import java.util.Locale;
import java.util.Optional;

/** Lists the formats of users' files that Coppice reads and writes, each with its extension and media type. */
public enum FileFormat {
    CSV("csv", "text/csv"),
    NEWLINE_DELIMITED_JSON("jsonl", "application/x-ndjson"),
    PARQUET("parquet", "application/vnd.apache.parquet"),
    AVRO("avro", "application/avro"),
    /** It is only read. */
    ORC("orc", "application/octet-stream");

    private final String extension;
    private final String mediaType;

    FileFormat(String extension, String mediaType) {
        this.extension = extension;
        this.mediaType = mediaType;
    }

    /** The format that an option names, in any letter case. */
    public static Optional<FileFormat> named(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "CSV" -> Optional.of(CSV);
            case "JSON", "NEWLINE_DELIMITED_JSON" -> Optional.of(NEWLINE_DELIMITED_JSON);
            case "PARQUET" -> Optional.of(PARQUET);
            case "AVRO" -> Optional.of(AVRO);
            case "ORC" -> Optional.of(ORC);
            default -> Optional.empty();
        };
    }

    /** What a file's name suggests, or else CSV. */
    public static FileFormat ofFileName(String name) {
        return ofExtension(extensionOf(name)).orElse(CSV);
    }

    /** In lower case, and before any {@code .gz}. Empty if there is none. */
    static String extensionOf(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return plain.contains(".") ? plain.substring(plain.lastIndexOf('.') + 1) : "";
    }

    static Optional<FileFormat> ofExtension(String extension) {
        return switch (extension) {
            case "csv", "tsv" -> Optional.of(CSV);
            case "json", "jsonl", "ndjson" -> Optional.of(NEWLINE_DELIMITED_JSON);
            case "parquet" -> Optional.of(PARQUET);
            case "avro" -> Optional.of(AVRO);
            case "orc" -> Optional.of(ORC);
            default -> Optional.empty();
        };
    }

    /** Whether its files are lines of text, which declare no types. */
    public boolean isText() {
        return this == CSV || this == NEWLINE_DELIMITED_JSON;
    }

    public String extension() {
        return extension;
    }

    public String mediaType() {
        return mediaType;
    }
}
