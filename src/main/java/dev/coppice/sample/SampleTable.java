package dev.coppice.sample;

import com.google.common.math.LongMath;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.RowStream;
import java.math.RoundingMode;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A table whose rows come from numbered steps, each of which adds the same few rows whenever it is taken. */
final class SampleTable {
    private static final int STEPS_PER_BATCH = 2048;

    interface Step {
        void take(long number, RowAppender out);
    }

    private final String name;
    private final String description;
    private final Schema schema;
    private final long steps;
    private final Step step;
    private final AtomicLong stepsDone = new AtomicLong();

    /** @param columns names with commas between them, each followed by its type unless that is INT64 */
    SampleTable(String name, String description, String columns, long steps, Step step) {
        this.name = name;
        this.description = description;
        this.schema = Schema.of(Stream.of(columns.split(",\\s+"))
                .map(column -> column.split(" "))
                .map(words ->
                        Column.of(0, words[0], words.length > 1 ? ScalarType.valueOf(words[1]) : ScalarType.INT64))
                .toList());
        this.steps = steps;
        this.step = step;
    }

    String name() {
        return name;
    }

    String description() {
        return description;
    }

    Schema schema() {
        return schema;
    }

    long steps() {
        return steps;
    }

    long stepsDone() {
        return stepsDone.get();
    }

    /** In no order, so that a plain copy has no locality to skip by. They can be read once. */
    RowStream rows() {

        return () -> {
            long from = stepsDone.get();
            if (from == steps) {
                return null;
            }
            long to = Math.min(steps, from + STEPS_PER_BATCH);
            RowAppender out = new RowAppender(schema.types(), STEPS_PER_BATCH);
            for (long place = from; place < to; place++) {
                step.take(shuffled(place), out);
            }
            stepsDone.set(to);
            return out.build();
        };
    }

    /** Each round is one-to-one on numbers of so many bits, and going round again until it fits keeps it so. */
    private long shuffled(long place) {
        int bits = LongMath.log2(steps, RoundingMode.CEILING);
        long mask = (1L << bits) - 1;
        long number = place;
        do {
            for (int round = 0; round < 3; round++) {
                number = (number * 0x9E3779B97F4A7C15L + 12_345) & mask;
                number ^= number >>> (bits + 1) / 2;
            }
        } while (number >= steps);
        return number;
    }
}
