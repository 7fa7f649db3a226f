package dev.coppice.advisor;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableIntArray;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sampled column as small numbers in its values' order, which sort in linear time.
 *
 * @param values distinct and rising, after NULL at 0
 * @param ranks each row's place in the values
 */
record RankedColumn(Column column, List<@Nullable Object> values, ImmutableIntArray ranks) {

    static RankedColumn of(Column column, List<@Nullable Object> rows) {
        Comparator<Object> order = (left, right) -> Values.compare((ScalarType) column.type(), left, right);
        List<@Nullable Object> values = new ArrayList<>();
        values.add(null);
        rows.stream().filter(Objects::nonNull).distinct().sorted(order).forEach(values::add);
        Map<@Nullable Object, Integer> places = new HashMap<>();
        values.forEach(value -> places.put(value, places.size()));
        return new RankedColumn(
                column,
                values,
                ImmutableIntArray.copyOf(rows.stream().mapToInt(value -> requireNonNull(places.get(value)))));
    }

    /** Each row's partition, ranked. */
    RankedColumn partitions(Partitioning partitioning) {
        List<PartitionId> ofValue =
                values.stream().map(partitioning::partitionOfValue).toList();
        List<PartitionId> ids = ofValue.stream().distinct().sorted().toList();
        int[] places = ofValue.stream()
                .mapToInt(id -> Collections.binarySearch(ids, id))
                .toArray();
        return new RankedColumn(
                column,
                new ArrayList<>(ids),
                ImmutableIntArray.copyOf(ranks.stream().map(rank -> places[rank])));
    }

    /** The rows in the order of this column. Equal ones stay in the order given. */
    int[] sort(int[] rows) {
        int[] next = new int[values.size() + 1];
        ranks.forEach(rank -> next[rank + 1]++);
        Arrays.parallelPrefix(next, Integer::sum);
        int[] sorted = new int[rows.length];
        for (int row : rows) {
            sorted[next[ranks.get(row)]++] = row;
        }
        return sorted;
    }

    ColumnBounds bounds(int[] rows, int from, int to) {
        int least = Integer.MAX_VALUE;
        int greatest = 0;
        boolean hasNull = false;
        for (int i = from; i < to; i++) {
            int rank = ranks.get(rows[i]);
            hasNull |= rank == 0;
            least = rank == 0 ? least : Math.min(least, rank);
            greatest = Math.max(greatest, rank);
        }
        return greatest == 0
                ? ColumnBounds.ALL_NULL
                : new ColumnBounds(values.get(least), values.get(greatest), false, true, hasNull, false);
    }
}
