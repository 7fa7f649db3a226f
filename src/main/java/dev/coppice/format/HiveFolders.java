package dev.coppice.format;

import com.google.common.base.Utf8;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Names;
import dev.coppice.format.detect.Spellings;
import dev.coppice.format.detect.Style;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.read.ReadOptions.HiveMode;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import dev.coppice.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives columns from folders such as {@code year=2024/country=fr/}, and gives their values to the rows of the files
 * inside.
 */
public final class HiveFolders {
    private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
    private static final List<ScalarType> TYPES =
            List.of(ScalarType.INT64, ScalarType.DATE, ScalarType.TIMESTAMP, ScalarType.STRING);

    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})++");

    private final String prefix;
    private final Spellings spellings;
    private final List<Column> columns = new ArrayList<>();

    public HiveFolders(FileRequest request) {
        ReadOptions.Hive hive = request.options().hive();
        String stated = Objects.requireNonNullElse(hive.prefix(), "");
        this.prefix = stated.isEmpty() ? "" : stated.replaceFirst("/*(\\{.*)?$", "/");
        this.spellings = request.options().spellings().lenient();
        List<Map<String, String>> folders =
                request.files().stream().map(this::keysOf).toList();
        for (int i = 0; i < folders.size(); i++) {
            if (!List.copyOf(folders.get(i).keySet())
                    .equals(List.copyOf(folders.get(0).keySet()))) {
                throw ReadAttempt.failure("Partition keys should be invariant across all files. "
                        + request.files().get(i).name() + " has "
                        + folders.get(i).keySet() + ", but the first file has "
                        + folders.get(0).keySet() + ".");
            }
        }
        Schema typed = new Schema(hive.statedKeys(), 0);
        if (hive.mode() == HiveMode.CUSTOM) {
            checkKeys(typed, folders.get(0).keySet(), request.files().get(0));
        }
        for (String key : folders.get(0).keySet()) {
            List<String> values =
                    folders.stream().map(keys -> keys.get(key)).distinct().toList();
            columns.add(request.schema()
                    .column(key)
                    .or(() -> typed.column(key).map(column -> Column.of(0, key, column.type())))
                    .orElseGet(() ->
                            Column.of(0, key, hive.mode() == HiveMode.STRINGS ? ScalarType.STRING : detect(values))));
        }
    }

    private static void checkKeys(Schema stated, Set<String> found, SourceFile file) {
        List<String> names = stated.columns().stream().map(Column::name).toList();
        if (!names.stream()
                .map(Names::fold)
                .toList()
                .equals(found.stream().map(Names::fold).toList())) {
            throw ReadAttempt.failure(file.name() + " has the partition keys " + found
                    + ", but the source URI prefix states " + names + ".");
        }
    }

    private ScalarType detect(List<String> values) {
        return TYPES.stream()
                .filter(type -> values.stream().allMatch(value -> value.equals(NULL_VALUE) || fits(type, value)))
                .findFirst()
                .orElseThrow();
    }

    /** In a folder's name, month=01 is a number. */
    private boolean fits(ScalarType type, String value) {
        boolean padded = type == ScalarType.INT64 && value.matches("0\\d");
        return new ValueFormat(type, Style.PLAIN, padded, spellings).read(value) != null;
    }

    private Map<String, String> keysOf(SourceFile file) {
        Map<String, String> keys = new LinkedHashMap<>();
        if (prefix.isEmpty()) {
            return keys;
        }
        if (!file.name().startsWith(prefix)) {
            throw ReadAttempt.failure(file.name() + " is not under hive_partition_uri_prefix, " + prefix);
        }
        String folders = file.name().substring(prefix.length(), file.name().lastIndexOf('/') + 1);
        Stream.of(folders.split("/"))
                .map(folder -> folder.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> keys.put(pair[0], unescape(pair[1])));
        return keys;
    }

    /** What looks like an escape and spells no text, as in {@code 50%FF}, stays as it is. */
    private static String unescape(String value) {
        return ESCAPES.matcher(value).replaceAll(match -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(match.group());
            return Matcher.quoteReplacement(
                    Utf8.isWellFormed(bytes) ? new String(bytes, StandardCharsets.UTF_8) : match.group());
        });
    }

    /** Fails if the folders have a key that a table's schema lacks, as when they were renamed after it was made. */
    public void checkKnownTo(Schema schema, SourceFile file) {
        for (Column column : columns) {
            if (schema.column(column.name()).isEmpty()) {
                throw ReadAttempt.failure(file.name() + " has the partition key " + column.name()
                        + ", which is not in the table's schema.");
            }
        }
    }

    /** A file may repeat a key as a column of its own. The table gets the folder's value, so no other may be there. */
    void checkAgrees(Column own, Vector values, int rows, SourceFile file) {
        Column key = Schema.of(columns).column(own.name()).orElseThrow();
        Object expected = valueOf(key, file);
        Object written = read(own, textOf(key, file));
        for (int row = 0; row < rows; row++) {
            Object value = values.get(row);
            if (value == null || value.equals(written)) {
                continue;
            }
            String text = own.type() instanceof ScalarType
                    ? ValueText.format(own.type(), value)
                    : own.type().sql();
            if (expected == null || !expected.equals(read(key, text))) {
                throw ReadAttempt.failure(file.name() + ", column " + own.name() + ": The file has "
                        + ReadAttempt.quote(text) + ", but its folder has " + ReadAttempt.quote(textOf(key, file))
                        + ". Rename the folders' key, or leave out hive_partition_uri_prefix.");
            }
        }
    }

    public List<Column> columns() {
        return columns;
    }

    /** What one of {@link #columns()} holds in every row of a file. */
    public @Nullable Object valueOf(Column column, SourceFile file) {
        String text = textOf(column, file);
        if (text.equals(NULL_VALUE)) {
            return null;
        }
        Object value = read(column, text);
        if (value == null) {
            throw ReadAttempt.failure(file.name() + ", column " + column.name() + ": Could not parse "
                    + ReadAttempt.quote(text) + " as " + column.type().sql() + ".");
        }
        return value;
    }

    private String textOf(Column column, SourceFile file) {
        return keysOf(file).entrySet().stream()
                .filter(key -> key.getKey().equalsIgnoreCase(column.name()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow();
    }

    private @Nullable Object read(Column column, String text) {
        return column.type() instanceof ScalarType type
                ? new ValueFormat(type, Style.PLAIN, true, spellings).read(text)
                : null;
    }
}
