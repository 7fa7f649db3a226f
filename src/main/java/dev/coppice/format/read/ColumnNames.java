package dev.coppice.format.read;

import com.google.common.base.Ascii;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes the names of sibling columns from what a file calls them. */
public final class ColumnNames {
    private static final Pattern SYMBOL = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]");
    private static final String UNNAMED = "_field_";
    private static final Pattern GENERATED = Pattern.compile("[a-z0-9]+" + UNNAMED + "\\d+");
    private static final int MAX_LENGTH = 290;

    private final Set<String> taken = new HashSet<>();

    /** As in BigQuery, each space or symbol becomes an underscore, and one goes before a leading digit. */
    public static String clean(String label) {
        String name = SYMBOL.matcher(Normalizer.normalize(label.strip(), Normalizer.Form.NFC))
                .replaceAll("_");
        name = Ascii.truncate(name, MAX_LENGTH, "");
        return Names.isColumn(name) && !Character.isDigit(name.charAt(0)) ? name : "_" + name;
    }

    /** The known column that a file means by this label. */
    public static Optional<Column> find(Schema known, String label) {
        return known.column(label).or(() -> known.column(clean(label)));
    }

    /** The known column that each field of a header means, where detection would have named them as they are. */
    public static List<Optional<Column>> find(Schema known, List<String> labels) {
        Map<String, Column> byName = known.columns().stream()
                .collect(Collectors.toMap(column -> Names.fold(column.name()), column -> column));
        ColumnNames names = new ColumnNames();
        List<Optional<Column>> found = new ArrayList<>();
        for (String label : labels) {
            String suffix = UNNAMED + found.size();
            String name = label.isEmpty()
                    ? byName.keySet().stream()
                            .filter(each -> each.endsWith(suffix))
                            .findAny()
                            .orElse("")
                    : (byName.containsKey(Names.fold(label)) ? label : clean(label));
            found.add(Optional.ofNullable(byName.get(Names.fold(names.claim(name)))));
        }
        return found;
    }

    /** For a field that no header names. */
    public static String generated(ScalarType type, int place) {
        return (type == ScalarType.FLOAT64 ? "double" : Names.fold(type.name())) + UNNAMED + place;
    }

    static boolean isGenerated(String name) {
        return GENERATED.matcher(name).matches();
    }

    /** Whether two detections mean one column by these names. A generated one changes with its column's type. */
    public static boolean isSame(String one, String other) {
        return one.equalsIgnoreCase(other)
                || (isGenerated(one) && isGenerated(other) && other.endsWith(one.substring(one.indexOf(UNNAMED))));
    }

    /** The column that another detection of the same files gave this name. */
    public static Optional<Column> findDetected(List<Column> columns, String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> isSame(name, column.name()))
                        .findFirst());
    }

    /** The name, with a number after it if a sibling has it already. */
    public String claim(String name) {
        String distinct = name;
        for (int number = 2; !taken.add(Names.fold(distinct)); number++) {
            distinct = name + "_" + number;
        }
        return distinct;
    }
}
