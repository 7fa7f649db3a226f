package dev.coppice.format.avro;

import dev.coppice.format.typed.FileField;
import dev.coppice.format.typed.FileType;
import dev.coppice.vector.VectorBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one Avro schema are decoded.
 *
 * @param type null if it holds nothing, as Avro's null does. BigQuery ignores such a field.
 * @param weight the bytes that a value takes in vectors even as NULL
 */
record AvroValue(@Nullable FileType type, boolean nullable, long weight, Reader reader) {
    private static final Reader NO_BYTES = (in, to, row) -> {};

    static final AvroValue NULL = new AvroValue(null, true, 0, NO_BYTES);

    /** Sets a row to the next value, or leaves it NULL. One with no type does not touch the builder. */
    interface Reader {
        void read(AvroInput in, VectorBuilder to, int row) throws IOException;
    }

    static AvroValue scalar(FileType type, Reader reader) {
        return new AvroValue(type, false, Long.BYTES, reader);
    }

    boolean takesBytes() {
        return !reader.equals(NO_BYTES);
    }

    /** Values that follow one another. The fields are those of the members that have a type. */
    static AvroValue record(List<AvroValue> members, List<FileField> fields) {
        List<AvroValue> read = members.stream().filter(AvroValue::takesBytes).toList();
        if (read.isEmpty()) {
            return NULL;
        }
        Reader[] readers = read.stream().map(AvroValue::reader).toArray(Reader[]::new);
        if (fields.isEmpty()) {
            return new AvroValue(null, true, 0, (in, to, row) -> {
                for (Reader reader : readers) {
                    reader.read(in, to, row);
                }
            });
        }
        int[] places = placesOf(read);
        return new AvroValue(new FileType.Struct(fields), false, weightOf(read), (in, to, row) -> {
            VectorBuilder[] builders = to.setStruct(row);
            for (int i = 0; i < readers.length; i++) {
                readers[i].read(in, builders[places[i]], row);
            }
        });
    }

    /** @param fields one for each branch that has a type */
    static AvroValue union(List<AvroValue> branches, List<FileField> fields) {
        Reader[] readers = branches.stream().map(AvroValue::reader).toArray(Reader[]::new);
        if (fields.size() > 1) {
            int[] places = placesOf(branches);
            Arrays.setAll(readers, i -> {
                AvroValue branch = branches.get(i);
                return branch.type == null
                        ? branch.reader
                        : (in, to, row) -> branch.reader.read(in, to.setStruct(row)[places[i]], row);
            });
        }
        FileType type = fields.size() > 1
                ? new FileType.Struct(fields)
                : fields.isEmpty() ? null : fields.get(0).type();
        return new AvroValue(
                type, true, weightOf(branches), (in, to, row) -> readers[in.choice(readers.length)].read(in, to, row));
    }

    static AvroValue array(AvroValue item) {
        if (item.type == null) {
            return new AvroValue(null, true, 0, (in, to, row) -> {
                for (long count = in.count(item); count > 0; count = in.count(item)) {
                    for (long i = 0; i < count && item.takesBytes(); i++) {
                        item.reader.read(in, to, row);
                    }
                }
            });
        }
        return new AvroValue(new FileType.Repeated(item.type), true, Long.BYTES, (in, to, row) -> {
            VectorBuilder elements = to.setArray(row);
            for (long count = in.count(item); count > 0; count = in.count(item)) {
                for (long i = 0; i < count; i++) {
                    item.reader.read(in, elements, to.addElement(row));
                }
            }
        });
    }

    /** Each one's place among those that have a type, or else 0. */
    private static int[] placesOf(List<AvroValue> values) {
        int[] places = new int[values.size()];
        int typed = 0;
        for (int i = 0; i < places.length; i++) {
            places[i] = values.get(i).type == null ? 0 : typed++;
        }
        return places;
    }

    private static long weightOf(List<AvroValue> values) {
        return values.stream().mapToLong(AvroValue::weight).sum();
    }
}
