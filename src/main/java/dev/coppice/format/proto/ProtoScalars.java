package dev.coppice.format.proto;

import com.google.common.primitives.UnsignedLong;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.coppice.format.append.Scalars;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which of the scalar types of protocol buffers may fill a column of each type, and how. */
final class ProtoScalars {
    private interface Integers {
        long read(CodedInputStream coded) throws IOException;
    }

    private interface Floats {
        double read(CodedInputStream coded) throws IOException;
    }

    private ProtoScalars() {}

    /** Empty if it may not. */
    static Optional<ProtoValue> of(FieldDescriptor field, String path, ScalarType type) {
        Scalars target = new Scalars(path, type);
        return Optional.ofNullable(
                switch (field.getType()) {
                    case INT32 -> integer(CodedInputStream::readInt32, false, target, type);
                    case SINT32 -> integer(CodedInputStream::readSInt32, false, target, type);
                    case SFIXED32 -> integer(CodedInputStream::readSFixed32, false, target, type);
                    case UINT32 -> integer(coded -> Integer.toUnsignedLong(coded.readUInt32()), false, target, type);
                    case FIXED32 -> integer(coded -> Integer.toUnsignedLong(coded.readFixed32()), false, target, type);
                    case INT64 -> integer(CodedInputStream::readInt64, true, target, type);
                    case SINT64 -> integer(CodedInputStream::readSInt64, true, target, type);
                    case SFIXED64 -> integer(CodedInputStream::readSFixed64, true, target, type);
                    case UINT64 -> unsigned(CodedInputStream::readUInt64, target, type);
                    case FIXED64 -> unsigned(CodedInputStream::readFixed64, target, type);
                    case BOOL -> type == ScalarType.BOOL ? truth(CodedInputStream::readInt64) : null;
                    case FLOAT -> floating(CodedInputStream::readFloat, target, type);
                    case DOUBLE -> floating(CodedInputStream::readDouble, target, type);
                    case STRING -> Scalars.takesText(type) ? text(target) : null;
                    case BYTES -> type == ScalarType.BYTES ? text(target) : unscaled(target, type);
                    case ENUM ->
                        type == ScalarType.INT64
                                ? integer(CodedInputStream::readEnum, false, target, type)
                                : enumName(field.getEnumType(), target, type);
                    case MESSAGE, GROUP -> null;
                });
    }

    private static @Nullable ProtoValue integer(Integers source, boolean wide, Scalars target, ScalarType type) {
        return switch (type) {
            case BOOL -> truth(source);
            case INT64 -> (input, vector, row) -> vector.setLong(row, source.read(input.coded()));
            case NUMERIC, BIGNUMERIC ->
                (input, vector, row) -> target.setDecimal(vector, row, BigDecimal.valueOf(source.read(input.coded())));
            case DATE, TIMESTAMP -> (input, vector, row) -> target.setTime(vector, row, source.read(input.coded()));
            case TIME, DATETIME ->
                wide
                        ? (input, vector, row) ->
                                target.setTime(vector, row, ProtoTimes.unpack(source.read(input.coded()), target, type))
                        : null;
            case FLOAT64, STRING, BYTES, INTERVAL, JSON -> null;
        };
    }

    private static ProtoValue truth(Integers source) {
        return (input, vector, row) -> vector.setLong(row, source.read(input.coded()) == 0 ? 0 : 1);
    }

    private static @Nullable ProtoValue unsigned(Integers source, Scalars target, ScalarType type) {
        if (isDecimal(type)) {
            return (input, vector, row) -> target.setDecimal(
                    vector,
                    row,
                    new BigDecimal(UnsignedLong.fromLongBits(source.read(input.coded()))
                            .bigIntegerValue()));
        }
        return type == ScalarType.BOOL ? truth(source) : null;
    }

    private static @Nullable ProtoValue floating(Floats source, Scalars target, ScalarType type) {
        if (isDecimal(type)) {
            return (input, vector, row) -> {
                double number = source.read(input.coded());
                if (!Double.isFinite(number)) {
                    throw target.outOfRange(number);
                }
                target.setDecimal(vector, row, new BigDecimal(number));
            };
        }
        return type == ScalarType.FLOAT64
                ? (input, vector, row) -> vector.setDouble(row, source.read(input.coded()))
                : null;
    }

    private static ProtoValue text(Scalars target) {
        return (input, vector, row) -> {
            int from = input.skipBytes();
            target.setBytes(vector, row, input.data(), from, input.position() - from);
        };
    }

    private static @Nullable ProtoValue unscaled(Scalars target, ScalarType type) {
        if (!isDecimal(type)) {
            return null;
        }
        return (input, vector, row) -> {
            int from = input.skipBytes();
            target.setUnscaled(vector, row, input.data(), from, input.position() - from, Decimals.scale(type));
        };
    }

    private static @Nullable ProtoValue enumName(EnumDescriptor names, Scalars target, ScalarType type) {
        if (type != ScalarType.STRING) {
            return null;
        }
        return (input, vector, row) -> {
            int number = input.coded().readEnum();
            EnumValueDescriptor value = names.findValueByNumber(number);
            if (value == null) {
                throw target.bad("The enum " + names.getName() + " has no value " + number + ".");
            }
            input.allowance().spend(value.getName().length());
            vector.set(row, value.getName());
        };
    }

    private static boolean isDecimal(ScalarType type) {
        return type == ScalarType.NUMERIC || type == ScalarType.BIGNUMERIC;
    }
}
