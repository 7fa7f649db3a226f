package dev.coppice.pruning;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Statistics;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A leaf is a column that is not a struct, or such a field of one: the unit that BigQuery bills.
 *
 * @param path field indexes, through arrays too
 */
public record Leaf(Column column, List<Integer> path) {

    /** The leaves at or below a path into a column. */
    static Stream<Leaf> under(Column column, List<Integer> path) {
        Column part = column;
        for (int index : path) {
            part = part.fields().get(index);
        }
        if (part.fields().isEmpty()) {
            return Stream.of(new Leaf(column, path));
        }
        return IntStream.range(0, part.fields().size())
                .boxed()
                .flatMap(index -> under(
                        column, Stream.concat(path.stream(), Stream.of(index)).toList()));
    }

    /** The logical size of these leaves in some runs of rows. */
    public static long bytes(Collection<Leaf> leaves, List<? extends Statistics> runs) {
        long bytes = 0;
        for (Statistics run : runs) {
            for (Leaf leaf : leaves) {
                bytes += run.logicalBytes(leaf.column, leaf.path);
            }
        }
        return bytes;
    }
}
