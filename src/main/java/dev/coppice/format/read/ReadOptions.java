package dev.coppice.format.read;

import com.google.common.collect.Maps;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.detect.Spellings;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.option.FormatOptions;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileSource;
import dev.coppice.type.ScalarType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says how to read users' files. What is null was left out, and is detected. */
public record ReadOptions(
        @Nullable FileFormat format,
        long maxBadRecords,
        boolean ignoreUnknownValues,
        Charset encoding,
        Spellings spellings,
        Csv csv,
        Typed typed,
        Hive hive) {

    /** The option that takes the first row of a file of nothing but text for its header. */
    public static final String ASSUME_HEADER = "assume_header";

    public static final String LOGICAL_TYPES = "enable_logical_types";

    private static final String DECIMAL_TARGET_TYPES = "decimal_target_types";

    /** Stands for the quote of a file that has none. Unicode promises that it is no character. */
    static final char NO_QUOTE = '\uFFFF';

    /** How a CSV file's fields are matched to columns. */
    public enum Match {
        POSITION,
        NAME
    }

    /** @param wereDetected whether version 0.1.0 stored these for an external table whose schema it had detected */
    public record Csv(
            @Nullable String delimiter,
            char quote,
            @Nullable Long skipLeadingRows,
            boolean assumeHeader,
            @Nullable Long skipRowsAfterHeader,
            @Nullable Long skipTrailingRows,
            Set<String> nullMarkers,
            boolean allowJaggedRows,
            @Nullable Match match,
            @Nullable Boolean skipEmptyRows,
            boolean wereDetected) {}

    /**
     * For the formats whose files declare their types.
     *
     * @param logicalTypes whether Avro's dates and times are detected as such, and not as integers
     * @param hasReference whether a reference file gives the schema
     * @param decimalTypes those that a DECIMAL may become, in order of preference; empty if they were left out
     */
    public record Typed(
            boolean listInference,
            boolean enumAsString,
            boolean mapsAsArrays,
            boolean logicalTypes,
            boolean hasReference,
            List<ScalarType> decimalTypes) {
        public List<ScalarType> decimalTypesOr(ScalarType... usual) {
            return decimalTypes.isEmpty() ? List.of(usual) : decimalTypes;
        }
    }

    /** @param prefix the path that folders such as {@code year=2024/} follow; null if they mean nothing */
    public record Hive(@Nullable String prefix, HiveMode mode, boolean requireFilter) {
        private static final Pattern TYPED_KEY = Pattern.compile("\\{(\\w+):(\\w+)}");
        private static final Pattern CUSTOM = Pattern.compile("[^{]+(/" + TYPED_KEY + ")+/?");

        public Hive {
            if (mode == HiveMode.CUSTOM
                    && (prefix == null || !CUSTOM.matcher(prefix).matches())) {
                throw CoppiceException.invalid("With the Hive partitioning mode CUSTOM, the source URI prefix must end "
                        + "with each key and its type, as in gs://bucket/sales/{day:DATE}/{shop:STRING}");
            }
        }

        /** The keys that the prefix ends with, as in {@code gs://bucket/sales/{year:INTEGER}}. */
        public List<Column> statedKeys() {
            return TYPED_KEY
                    .matcher(prefix == null ? "" : prefix)
                    .results()
                    .map(key -> Column.of(
                            0,
                            key.group(1),
                            ScalarType.named(key.group(2))
                                    .orElseThrow(() -> CoppiceException.invalid("Type not found: " + key.group(2)))))
                    .toList();
        }
    }

    /** Whether the folders' keys get the types that suit their values, STRING, or those in the prefix. */
    public enum HiveMode {
        AUTO,
        STRINGS,
        CUSTOM
    }

    /** Reads options by their names in SQL. */
    public static ReadOptions parse(Map<String, String> given) {
        ReadOptions options = parse(given, false);
        String decimals = given.get(DECIMAL_TARGET_TYPES);
        if (decimals != null && FileSource.itemsOf(decimals).size() > options.typed.decimalTypes.size()) {
            throw CoppiceException.invalid("The option " + DECIMAL_TARGET_TYPES + " cannot name a type twice");
        }
        return options;
    }

    /** Those of an external table. Version 0.1.0 added skip_empty_rows to what it detected, unasked, so that is void. */
    public static ReadOptions parseStored(Map<String, String> stored) {
        return looksDetectedByFirstVersion(stored)
                ? parse(Maps.filterKeys(stored, name -> !name.equals("skip_empty_rows")), true)
                : parse(stored, false);
    }

    public static boolean looksDetectedByFirstVersion(Map<String, String> stored) {
        return stored.keySet().containsAll(Set.of("field_delimiter", "skip_leading_rows"))
                && "true".equals(stored.get("skip_empty_rows"))
                && !stored.containsKey("source_column_match")
                && !stored.containsKey(Spellings.EXACT_NUMBERS);
    }

    private static ReadOptions parse(Map<String, String> given, boolean wereDetected) {
        FormatOptions options = new FormatOptions(given, "OPTIONS");
        ReadOptions parsed = new ReadOptions(
                options.text("format").map(ReadOptions::format).orElse(null),
                options.count("max_bad_records").orElse(0L),
                options.flag("ignore_unknown_values").orElse(false),
                options.take("encoding", ReadOptions::charset).orElse(StandardCharsets.UTF_8),
                Spellings.parse(options),
                csv(options, wereDetected),
                typed(options),
                new Hive(
                        options.text("hive_partition_uri_prefix").orElse(null),
                        options.choice("hive_partition_mode", "AUTO", "STRINGS", "CUSTOM")
                                .map(HiveMode::valueOf)
                                .orElse(HiveMode.AUTO),
                        options.flag("require_hive_partition_filter").orElse(false)));
        // These change nothing: gzip is known by its first bytes, and quoted text is always kept as it is.
        options.choice("compression", "GZIP", "NONE");
        options.flag("allow_quoted_newlines");
        options.flag("preserve_ascii_control_characters");
        options.refuseOthers();
        return parsed;
    }

    /**
     * Refuses what only another format would obey. Defaults pass, since some clients send them with every format. It is for
     * new loads and definitions: a stored table goes on being read.
     */
    public void checkSuits(FileFormat actual) {
        if (typed.hasReference && actual.isText()) {
            throw CoppiceException.invalid("The option " + FileSource.REFERENCE
                    + " is only for Parquet, Avro and ORC files, and the format is " + actual);
        }
        if (actual == FileFormat.CSV) {
            return;
        }
        refuseIf(csv.delimiter != null && !csv.delimiter.equals(","), "field_delimiter", actual);
        refuseIf(csv.quote != '"' && csv.quote != NO_QUOTE, "quote", actual);
        refuseIf(skips(csv.skipLeadingRows), "skip_leading_rows", actual);
        refuseIf(skips(csv.skipRowsAfterHeader), "skip_rows_after_header", actual);
        refuseIf(skips(csv.skipTrailingRows), "skip_trailing_rows", actual);
        refuseIf(!Set.of("").containsAll(csv.nullMarkers), "null_marker", actual);
        refuseIf(csv.match == Match.POSITION, "source_column_match", actual);
        refuseIf(Boolean.TRUE.equals(csv.skipEmptyRows), "skip_empty_rows", actual);
    }

    private static boolean skips(@Nullable Long rows) {
        return rows != null && rows > 0;
    }

    private static void refuseIf(boolean given, String option, FileFormat actual) {
        if (given) {
            throw CoppiceException.invalid(
                    "The option " + option + " is only for CSV files, and the format is " + actual);
        }
    }

    private static FileFormat format(String name) {
        return FileFormat.named(name)
                .orElseThrow(() -> CoppiceException.invalid("The format " + name
                        + " is not supported. Use CSV, NEWLINE_DELIMITED_JSON, PARQUET, AVRO or ORC."));
    }

    private static Optional<Charset> charset(String name) {
        try {
            return Optional.of(Charset.forName(name.replace('_', '-')));
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }

    private static Csv csv(FormatOptions options, boolean wereDetected) {
        Csv csv = new Csv(
                options.delimiter().orElse(null),
                options.take("quote", ReadOptions::quote).orElse('"'),
                options.count("skip_leading_rows").orElse(null),
                options.flag(ASSUME_HEADER).orElse(false),
                options.count("skip_rows_after_header").orElse(null),
                options.count("skip_trailing_rows").orElse(null),
                options.text("null_marker")
                        .map(Set::of)
                        .or(() -> options.take("null_markers", ReadOptions::words))
                        .orElse(Set.of("")),
                options.flag("allow_jagged_rows").orElse(false),
                options.choice("source_column_match", "POSITION", "NAME")
                        .map(Match::valueOf)
                        .orElse(null),
                options.flag("skip_empty_rows").orElse(null),
                wereDetected);
        if (csv.delimiter != null && csv.delimiter.indexOf(csv.quote) >= 0) {
            throw CoppiceException.invalid("The options field_delimiter and quote must differ");
        }
        return csv;
    }

    private static Optional<Character> quote(String text) {
        return text.matches("[^\r\n]?") ? Optional.of(text.isEmpty() ? NO_QUOTE : text.charAt(0)) : Optional.empty();
    }

    private static Typed typed(FormatOptions options) {
        Set<String> decimals = options.take(
                        DECIMAL_TARGET_TYPES,
                        text -> words(text.toUpperCase(Locale.ROOT))
                                .filter(Set.of("NUMERIC", "BIGNUMERIC", "STRING")::containsAll))
                .orElse(Set.of());
        return new Typed(
                options.flag("enable_list_inference").orElse(false),
                options.flag("enum_as_string").orElse(false),
                options.choice("map_target_type", "ARRAY_OF_STRUCT").isPresent(),
                options.flag(LOGICAL_TYPES).orElse(false),
                options.take(FileSource.REFERENCE, uri -> Optional.of(uri).filter(one -> !one.contains("*")))
                        .isPresent(),
                decimals.stream().map(ScalarType::valueOf).sorted().toList());
    }

    private static Optional<Set<String>> words(String list) {
        return Optional.of(Set.copyOf(FileSource.itemsOf(list)));
    }
}
