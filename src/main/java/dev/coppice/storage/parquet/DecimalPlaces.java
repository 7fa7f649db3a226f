package dev.coppice.storage.parquet;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.coppice.metadata.Column;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A footer's note of how many decimal places each NUMERIC column of its file uses, as in {@code 3=2,7=0}. Money has two,
 * so its arithmetic needs few bits.
 */
public record DecimalPlaces(Map<Integer, Integer> byColumnId) {
    public static final String KEY = "coppice.places";

    private static final int ALL = Decimals.scale(ScalarType.NUMERIC);

    static DecimalPlaces of(List<Column> columns, RowSelection rows) {
        Map<Integer, Integer> places = new TreeMap<>();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).type() == ScalarType.NUMERIC) {
                places.put(columns.get(i).id(), usedIn(rows.column(i), rows.order()));
            }
        }
        return new DecimalPlaces(places);
    }

    /** A value of over 64 bits uses them all, as the ends of that range do. */
    private static int usedIn(FlatColumn cells, int[] rows) {
        int places = 0;
        long unit = LongMath.pow(10, ALL);
        for (int i = 0; i < rows.length && places < ALL; i++) {
            if (!cells.nulls().get(rows[i])) {
                for (long billionths = cells.billionths(rows[i]); billionths % unit != 0; unit /= 10) {
                    places++;
                }
            }
        }
        return places;
    }

    /** @param note empty for a file that has none */
    public static DecimalPlaces parse(String note) {
        return new DecimalPlaces(
                Splitter.on(',').omitEmptyStrings().withKeyValueSeparator('=').split(note).entrySet().stream()
                        .collect(Collectors.toUnmodifiableMap(
                                each -> Integer.valueOf(each.getKey()), each -> Integer.valueOf(each.getValue()))));
    }

    String note() {
        return Joiner.on(',').withKeyValueSeparator('=').join(byColumnId);
    }

    public int of(Column column) {
        return byColumnId.getOrDefault(column.id(), ALL);
    }
}
