package dev.coppice.format.avro;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coppice.format.typed.BadFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.internal.Accessor;

/**
 * Encodes the defaults of one schema as a file would have the values. The library would follow defaults within
 * defaults without limit, and a short schema can spell billions of values that way.
 */
final class AvroDefaults {
    /** For all that are used, since each row of an older file repeats them. */
    private static final int MAX_BYTES = 1 << 14;

    private static final int MAX_VALUES = 1 << 16;

    private final UnaryOperator<Schema> definitions;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    private final IdentityHashMap<Schema.Field, byte[]> encoded = new IdentityHashMap<>();
    private int earlierBytes;
    private int values;

    /** @param definitions gives the record that a recursive name stands for */
    AvroDefaults(UnaryOperator<Schema> definitions) {
        this.definitions = definitions;
    }

    static boolean isStated(Schema.Field field) {
        return field.hasDefaultValue() && !Accessor.defaultValue(field).isNull();
    }

    byte[] encoded(Schema.Field field) throws IOException {
        if (!encoded.containsKey(field)) {
            earlierBytes += bytes.size();
            bytes.reset();
            write(field.schema(), Accessor.defaultValue(field));
            encoded.put(field, bytes.toByteArray());
        }
        return Objects.requireNonNull(encoded.get(field));
    }

    private void write(Schema schema, JsonNode value) throws IOException {
        if (!fits(schema, value)) {
            throw new IOException("A default does not have its field's type");
        }
        switch (schema.getType()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(value.booleanValue());
            case INT, LONG -> out.writeLong(value.longValue());
            case FLOAT -> out.writeFloat(value.floatValue());
            case DOUBLE -> out.writeDouble(value.doubleValue());
            case STRING -> out.writeString(value.textValue());
            case BYTES -> out.writeBytes(value.textValue().getBytes(StandardCharsets.ISO_8859_1));
            case FIXED -> out.writeFixed(value.textValue().getBytes(StandardCharsets.ISO_8859_1));
            case ENUM -> out.writeEnum(schema.getEnumOrdinal(value.textValue()));
            case UNION -> union(schema.getTypes(), value);
            case RECORD -> {
                for (Schema.Field field : definitions.apply(schema).getFields()) {
                    write(
                            field.schema(),
                            value.has(field.name()) ? value.get(field.name()) : Accessor.defaultValue(field));
                }
            }
            case ARRAY -> {
                out.setItemCount(value.size());
                for (JsonNode item : value) {
                    write(schema.getElementType(), item);
                }
                out.writeArrayEnd();
            }
            case MAP -> {
                out.setItemCount(value.size());
                for (Map.Entry<String, JsonNode> entry : value.properties()) {
                    out.writeString(entry.getKey());
                    write(schema.getValueType(), entry.getValue());
                }
                out.writeMapEnd();
            }
        }
        if (earlierBytes + bytes.size() > MAX_BYTES) {
            throw tooLarge();
        }
    }

    private void union(List<Schema> branches, JsonNode value) throws IOException {
        int branch = 0;
        while (branch < branches.size() - 1 && !fits(branches.get(branch), value)) {
            branch++;
        }
        out.writeIndex(branch);
        write(branches.get(branch), value);
    }

    /** Whatever it holds. */
    private boolean fits(Schema schema, JsonNode value) {
        if (++values > MAX_VALUES) {
            throw tooLarge();
        }
        return switch (schema.getType()) {
            case NULL -> value.isNull();
            case BOOLEAN -> value.isBoolean();
            case INT -> value.canConvertToExactIntegral() && value.canConvertToInt();
            case LONG -> value.canConvertToExactIntegral() && value.canConvertToLong();
            case FLOAT, DOUBLE -> value.isNumber();
            case STRING, BYTES -> value.isTextual();
            case FIXED -> value.isTextual() && value.textValue().length() == schema.getFixedSize();
            case ENUM -> value.isTextual() && schema.hasEnumSymbol(value.textValue());
            case ARRAY -> value.isArray();
            case MAP, RECORD -> value.isObject();
            case UNION -> true;
        };
    }

    private static BadFile tooLarge() {
        return new BadFile("lacks columns whose defaults are too large together.");
    }
}
