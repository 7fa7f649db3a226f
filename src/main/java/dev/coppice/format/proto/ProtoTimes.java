package dev.coppice.format.proto;

import com.google.common.math.LongMath;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.coppice.format.append.Scalars;
import dev.coppice.format.read.BadRow;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeText;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;

/** Reads the times that come in several parts: packed civil ones, and the messages Timestamp and Duration. */
final class ProtoTimes {
    private static final List<String> SECONDS_AND_NANOS = List.of("1 seconds INT64", "2 nanos INT32");
    private static final int SECONDS_TAG = 1 << 3;
    private static final int NANOS_TAG = 2 << 3;
    private static final int MOST_NANOS = 999_999_999;

    private ProtoTimes() {}

    /** The microseconds of what Google's {@code CivilTimeEncoder} makes. */
    static long unpack(long packed, Scalars target, ScalarType type) {
        try {
            int nanos = bits(packed, 0, 20) * 1000;
            long time = LocalTime.of(bits(packed, 32, 5), bits(packed, 26, 6), bits(packed, 20, 6), nanos)
                            .toNanoOfDay()
                    / 1000;
            if (type == ScalarType.DATETIME) {
                LocalDate date = LocalDate.of(bits(packed, 46, 18), bits(packed, 42, 4), bits(packed, 37, 5));
                // A later year would overflow.
                if (TimeText.inRange(date)) {
                    return date.toEpochDay() * Micros.PER_DAY + time;
                }
            } else if (packed >>> 37 == 0) {
                return time;
            }
        } catch (DateTimeException e) {
            throw notPacked(packed, target, type);
        }
        throw notPacked(packed, target, type);
    }

    private static int bits(long packed, int from, int count) {
        return (int) (packed >>> from) & ((1 << count) - 1);
    }

    private static BadRow notPacked(long packed, Scalars target, ScalarType type) {
        return target.bad("The value " + packed + " is not a " + type + " as CivilTimeEncoder packs one.");
    }

    /** Empty unless it is a Timestamp for a TIMESTAMP, or a Duration for an INTERVAL. Nanoseconds are cut off. */
    static Optional<ProtoValue> ofSeconds(FieldDescriptor field, Scalars target, ScalarType type) {
        Descriptor message = field.getMessageType();
        boolean instant = type == ScalarType.TIMESTAMP && message.getName().endsWith("Timestamp");
        boolean duration = type == ScalarType.INTERVAL && message.getName().endsWith("Duration");
        List<String> shape = message.getFields().stream()
                .map(part -> part.getNumber() + " " + part.getName() + " " + part.getType())
                .toList();
        if (!(instant || duration)
                || field.getType() != FieldDescriptor.Type.MESSAGE
                || !shape.equals(SECONDS_AND_NANOS)) {
            return Optional.empty();
        }
        return Optional.of((input, vector, row) -> {
            long micros = readMicros(input, target, instant ? 0 : -MOST_NANOS);
            if (instant) {
                target.setTime(vector, row, micros);
            } else {
                target.setInterval(vector, row, 0, 0, micros);
            }
        });
    }

    private static long readMicros(ProtoInput input, Scalars target, int leastNanos) throws IOException {
        CodedInputStream coded = input.coded();
        int limit = input.enter();
        long seconds = 0;
        int nanos = 0;
        for (int tag = coded.readTag(); tag != ProtoMessage.END; tag = coded.readTag()) {
            switch (tag) {
                case SECONDS_TAG -> seconds = coded.readInt64();
                case NANOS_TAG -> nanos = coded.readInt32();
                default -> throw target.bad("The value has more than seconds and nanos.");
            }
        }
        coded.popLimit(limit);
        if (nanos < leastNanos || nanos > MOST_NANOS) {
            throw target.outOfRange(nanos + " nanos");
        }
        return LongMath.saturatedAdd(LongMath.saturatedMultiply(seconds, Micros.PER_SECOND), nanos / 1000);
    }
}
