package dev.coppice.format.orc;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.Progress;
import dev.coppice.format.typed.BadFile;
import dev.coppice.format.typed.ReaderRoom;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.RunLengthIntegerReader;
import org.apache.orc.impl.RunLengthIntegerReaderV2;
import org.apache.orc.impl.StreamName;

/**
 * Bounds the memory that a stripe's rows take, from the lengths of its texts and lists. The library trusts those, and a
 * few bytes can spell any number of them.
 */
final class StripeSizes {
    private static final int BATCH_ROWS = 4096;
    private static final long BATCH_BYTES = 32 << 20;
    private static final long MAX_ROW_BYTES = 256 << 20;

    /** What a value takes in the library's vectors and in ours, apart from its text. */
    private static final int VALUE_BYTES = 24;

    private static final int WIDE_DECIMAL_BYTES = 96;
    private static final int BATCH_COPIES = 3;

    private final Stripe stripe;
    private final Progress progress;

    /** What the stripe holds in memory however few rows are read. */
    private double held;

    /** @param bytes the most that the stripe and a batch take in memory */
    record Plan(int batchRows, long bytes) {}

    private StripeSizes(Stripe stripe, Progress progress) {
        this.stripe = stripe;
        this.progress = progress;
    }

    /**
     * How many rows a batch of these top-level columns may have. It fails if even one is too large.
     *
     * @param types how many the whole schema has
     */
    static Plan plan(Stripe stripe, long stripeRows, List<TypeDescription> columns, int types, Progress progress)
            throws IOException {
        StripeSizes sizes = new StripeSizes(stripe, progress);
        sizes.hold((double) stripe.streamBytes());
        DoubleUnaryOperator read = sizes.sum(columns, (double) stripeRows);
        // The library makes vectors for the columns that it does not read too.
        DoubleUnaryOperator bytes = rows -> read.applyAsDouble(rows) + rows * types * VALUE_BYTES;
        if (bytes.applyAsDouble(1) > MAX_ROW_BYTES) {
            throw rowTooLarge();
        }
        int rows = BATCH_ROWS;
        while (rows > 1 && bytes.applyAsDouble(rows) > BATCH_BYTES) {
            rows /= 2;
        }
        // A batch is in the library's vectors and in ours, which grow by doubling.
        return new Plan(rows, (long) (sizes.held + BATCH_COPIES * bytes.applyAsDouble(rows)));
    }

    private static BadFile rowTooLarge() {
        return new BadFile("is damaged, or too large in one place: it declares texts or lists of more than "
                + ByteSizes.format(MAX_ROW_BYTES) + " for a row.");
    }

    private void hold(double bytes) {
        held += bytes;
        if (held > ReaderRoom.ALL_BYTES) {
            throw new BadFile("is damaged, or too large in one place: a stripe needs more than "
                    + ByteSizes.format(ReaderRoom.ALL_BYTES) + ", a third of the server's heap.");
        }
    }

    private DoubleUnaryOperator sum(List<TypeDescription> columns, double values) throws IOException {
        List<DoubleUnaryOperator> bounds = new ArrayList<>();
        for (TypeDescription column : columns) {
            bounds.add(bound(column, values));
        }
        return count ->
                bounds.stream().mapToDouble(bound -> bound.applyAsDouble(count)).sum();
    }

    /**
     * From a number of a column's values to the most bytes that they take.
     *
     * @param values the most that the stripe has
     */
    private DoubleUnaryOperator bound(TypeDescription column, double values) throws IOException {
        DoubleUnaryOperator inner = switch (column.getCategory()) {
            case STRUCT, UNION -> sum(column.getChildren(), values);
            case LIST, MAP -> {
                Lengths lengths = lengths(column, values);
                yield sum(column.getChildren(), lengths.total()).compose(lengths::mostIn);
            }
            case STRING, CHAR, VARCHAR, BINARY, Geometry, Geography -> text(column, values);
            case DECIMAL -> count -> count * WIDE_DECIMAL_BYTES;
            default -> count -> 0;
        };
        return count -> count * VALUE_BYTES + inner.applyAsDouble(count);
    }

    private DoubleUnaryOperator text(TypeDescription column, double values) throws IOException {
        OrcProto.ColumnEncoding encoding = stripe.getEncoding(column.getId());
        if (!encoding.getKind().name().startsWith("DICTIONARY")) {
            return lengths(column, values)::mostIn;
        }
        long entries = Integer.toUnsignedLong(encoding.getDictionarySize());
        hold((double) entries * Integer.BYTES);
        Lengths lengths = lengths(column, (double) entries);
        hold(lengths.total());
        return count -> count * lengths.mostIn(1);
    }

    private Lengths lengths(TypeDescription column, double values) throws IOException {
        Lengths lengths = new Lengths();
        InStream stream = stripe.getStream(new StreamName(column.getId(), OrcProto.Stream.Kind.LENGTH));
        if (stream != null) {
            IntegerReader reader =
                    stripe.getEncoding(column.getId()).getKind().name().endsWith("V2")
                            ? new RunLengthIntegerReaderV2(stream, false, false)
                            : new RunLengthIntegerReader(stream, false);
            for (long i = 0; i < values && reader.hasNext(); i++) {
                progress.check();
                lengths.add(reader.next());
            }
        }
        return lengths;
    }

    /** Adds up lengths by their number of bits. */
    private static final class Lengths {
        private final double[] sums = new double[Long.SIZE];
        private final double[] counts = new double[Long.SIZE];
        private final double[] longest = new double[Long.SIZE];

        void add(long length) {
            if (length < 0 || length > MAX_ROW_BYTES) {
                throw rowTooLarge();
            }
            int bits = Long.SIZE - Long.numberOfLeadingZeros(length);
            sums[bits] += (double) length;
            counts[bits]++;
            longest[bits] = Math.max(longest[bits], (double) length);
        }

        double total() {
            return Arrays.stream(sums).sum();
        }

        /** No so many of them add up to more. */
        double mostIn(double count) {
            double most = 0;
            double left = count;
            for (int bits = sums.length - 1; bits > 0 && left > 0; bits--) {
                most += Math.min(sums[bits], left * longest[bits]);
                left -= counts[bits];
            }
            return most;
        }
    }
}
