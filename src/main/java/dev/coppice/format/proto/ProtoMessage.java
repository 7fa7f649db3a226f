package dev.coppice.format.proto;

import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.WireFormat;
import dev.coppice.common.Names;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.Scalars;
import dev.coppice.format.append.WriterFields;
import dev.coppice.format.read.BadRow;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.VectorBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one type of message into a row of its columns' vectors. */
final class ProtoMessage {
    /** The tag that is read where a message's bytes end. */
    static final int END = 0;

    private static final int TAG_TYPE_BITS = 3;

    /**
     * @param elementWidth 0 unless it is repeated
     * @param fallback a message with only the value that the field has where it is absent, if that is not NULL
     */
    private record Field(
            FieldDescriptor descriptor,
            int place,
            int tag,
            long elementWidth,
            ProtoValue value,
            byte @Nullable [] fallback) {
        Field(FieldDescriptor descriptor, int place, Type itemType, ProtoValue value, boolean defaulted) {
            this(
                    descriptor,
                    place,
                    tagOf(descriptor, descriptor.getLiteType().getWireType()),
                    descriptor.isRepeated() ? Allowance.width(itemType) : 0,
                    value,
                    defaulted
                            ? DynamicMessage.newBuilder(descriptor.getContainingType())
                                    .setField(descriptor, descriptor.getDefaultValue())
                                    .buildPartial()
                                    .toByteArray()
                            : null);
        }
    }

    private final String path;

    /** In the order of their numbers. */
    private final Field[] fields;

    private final int[] numbers;
    private final Field[] defaulted;

    private ProtoMessage(String path, Stream<Field> unordered) {
        this.path = path;
        this.fields = unordered
                .sorted(Comparator.comparingInt(field -> field.descriptor.getNumber()))
                .toArray(Field[]::new);
        this.numbers = Stream.of(fields)
                .mapToInt(field -> field.descriptor.getNumber())
                .toArray();
        this.defaulted =
                Stream.of(fields).filter(field -> field.fallback != null).toArray(Field[]::new);
    }

    static WriterFields match(String path, Descriptor message, List<Column> columns) {
        return new WriterFields(
                path,
                columns,
                message.getFields().stream().map(ProtoMessage::columnName).toList());
    }

    /** An annotation has any name that protocol buffers cannot spell. */
    private static String columnName(FieldDescriptor field) {
        return field
                .toProto()
                .getOptions()
                .getUnknownFields()
                .getField(AnnotationsProto.COLUMN_NAME_FIELD_NUMBER)
                .getLengthDelimitedList()
                .stream()
                .map(ByteString::toStringUtf8)
                .findFirst()
                .orElse(field.getName());
    }

    static ProtoMessage of(String path, Descriptor message, WriterFields matched) {
        return new ProtoMessage(path, message.getFields().stream().map(field -> {
            int index = field.getIndex();
            ProtoValue value = valueOf(field, matched)
                    .filter(any -> field.isRepeated() == matched.column(index).type() instanceof ArrayType)
                    .orElseThrow(() -> matched.mismatch(index, "proto", describe(field)));
            return new Field(field, matched.place(index), matched.itemType(index), value, field.hasDefaultValue());
        }));
    }

    private static String describe(FieldDescriptor field) {
        return (field.isRepeated() ? "repeated " : "")
                + Names.fold(field.getType().name());
    }

    private static Optional<ProtoValue> valueOf(FieldDescriptor field, WriterFields matched) {
        String path = matched.path(field.getIndex());
        boolean nested = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
        if (matched.itemType(field.getIndex()) instanceof ScalarType type) {
            return nested ? wrapped(field, path, type) : ProtoScalars.of(field, path, type);
        }
        if (!nested) {
            return Optional.empty();
        }
        Descriptor struct = field.getMessageType();
        ProtoMessage message = of(
                path,
                struct,
                match(path, struct, matched.column(field.getIndex()).fields()));
        return Optional.of((input, vector, row) -> message.readNested(field, input, vector.setStruct(row), row));
    }

    /** Clients copy the well-known types into their descriptors under other names, so they are known by their fields. */
    private static Optional<ProtoValue> wrapped(FieldDescriptor field, String path, ScalarType type) {
        List<FieldDescriptor> inner = field.getMessageType().getFields();
        if (inner.size() != 1
                || !inner.get(0).getName().equals("value")
                || inner.get(0).isRepeated()) {
            return ProtoTimes.ofSeconds(field, new Scalars(path, type), type);
        }
        return ProtoScalars.of(inner.get(0), path, type).map(value -> {
            ProtoMessage wrapper = new ProtoMessage(path, Stream.of(new Field(inner.get(0), 0, type, value, true)));
            return (input, vector, row) -> wrapper.readNested(field, input, new VectorBuilder[] {vector}, row);
        });
    }

    private static int tagOf(FieldDescriptor field, int wireType) {
        return field.getNumber() << TAG_TYPE_BITS | wireType;
    }

    private void readNested(FieldDescriptor field, ProtoInput input, VectorBuilder[] vectors, int row)
            throws IOException {
        if (field.getType() == FieldDescriptor.Type.GROUP) {
            read(input, vectors, row, tagOf(field, WireFormat.WIRETYPE_END_GROUP));
        } else {
            int limit = input.enter();
            read(input, vectors, row, END);
            input.coded().popLimit(limit);
        }
    }

    /** As in any parser of them, a field that comes again replaces a scalar, and adds to a message or an array. */
    void read(ProtoInput input, VectorBuilder[] vectors, int row, int endTag) throws IOException {
        readFields(input, vectors, row, endTag);
        for (Field field : defaulted) {
            if (!vectors[field.place].has(row)) {
                byte[] fallback = Objects.requireNonNull(field.fallback);
                readFields(new ProtoInput(fallback, 0, fallback.length, input.allowance()), vectors, row, END);
            }
        }
    }

    private void readFields(ProtoInput input, VectorBuilder[] vectors, int row, int endTag) throws IOException {
        CodedInputStream coded = input.coded();
        for (int tag = coded.readTag(); tag != endTag; tag = coded.readTag()) {
            Field field = fieldOf(tag);
            VectorBuilder vector = vectors[field.place];
            if (tag != field.tag) {
                readPacked(field, tag, input, vector, row);
            } else if (field.elementWidth > 0) {
                readElement(field, input, vector, row);
            } else {
                field.value.read(input, vector, row);
            }
        }
    }

    /** To pass over a field that the schema lacks would lose its value in silence. */
    private Field fieldOf(int tag) {
        int number = WireFormat.getTagFieldNumber(tag);
        int likely = number - 1;
        int index = likely >= 0 && likely < numbers.length && numbers[likely] == number
                ? likely
                : Arrays.binarySearch(numbers, number);
        if (index < 0) {
            throw new BadRow(
                    0,
                    path,
                    tag == END ? "A group has no end." : "The writer's schema has no field number " + number + ".");
        }
        return fields[index];
    }

    private void readPacked(Field field, int tag, ProtoInput input, VectorBuilder vector, int row) throws IOException {
        if (!field.descriptor.isPackable() || WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
            throw new BadRow(
                    0,
                    path,
                    "The field " + field.descriptor.getName() + " is not encoded as " + describe(field.descriptor)
                            + ".");
        }
        int limit = input.enter();
        while (!input.coded().isAtEnd()) {
            readElement(field, input, vector, row);
        }
        input.coded().popLimit(limit);
    }

    private static void readElement(Field field, ProtoInput input, VectorBuilder vector, int row) throws IOException {
        input.allowance().spend(field.elementWidth);
        field.value.read(input, vector.continueArray(row), vector.addElement(row));
    }
}
