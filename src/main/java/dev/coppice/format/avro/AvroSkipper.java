package dev.coppice.format.avro;

import dev.coppice.format.typed.BadFile;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;

/**
 * Passes over the values of a recursive field, which may be of any depth. Each counts towards its row's limit.
 *
 * @param definitions gives the record that a recursive name stands for
 */
record AvroSkipper(UnaryOperator<Schema> definitions) {
    private static final int MAX_RECORDS_DEEP = 1000;

    void skip(Schema schema, AvroInput in, int depth) throws IOException {
        in.weigh(Long.BYTES);
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN, INT, LONG, ENUM -> in.decoder.readLong();
            case FLOAT -> in.skip(Float.BYTES);
            case DOUBLE -> in.skip(Double.BYTES);
            case FIXED -> in.skip(schema.getFixedSize());
            case STRING, BYTES -> in.skip(in.decoder.readLong());
            case UNION -> skip(schema.getTypes().get(in.choice(schema.getTypes().size())), in, depth);
            case ARRAY, MAP -> items(schema, in, depth);
            case RECORD -> {
                if (depth == MAX_RECORDS_DEEP) {
                    throw new BadFile("has a value that is nested more than " + MAX_RECORDS_DEEP + " deep.");
                }
                for (Schema.Field field : definitions.apply(schema).getFields()) {
                    skip(field.schema(), in, depth + 1);
                }
            }
        }
    }

    private void items(Schema schema, AvroInput in, int depth) throws IOException {
        boolean isMap = schema.getType() == Schema.Type.MAP;
        for (long count = in.count(AvroValue.NULL); count > 0; count = in.count(AvroValue.NULL)) {
            for (long i = 0; i < count; i++) {
                in.skip(isMap ? in.decoder.readLong() : 0);
                skip(isMap ? schema.getValueType() : schema.getElementType(), in, depth);
            }
        }
    }
}
