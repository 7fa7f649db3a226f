package dev.coppice.type;

import com.google.common.base.Utf8;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A scalar type carries its logical size, its storage form, and its text form, which names the Java class of its values.
 * Whatever else differs by type is a switch expression with no default, so the compiler lists the work of adding one.
 */
public enum ScalarType implements Type {
    BOOL(1, LongEncoding.ZERO_OR_ONE, TextForm.of(Boolean.class, Object::toString, ValueText::parseBool)),
    INT64(8, LongEncoding.IDENTITY, TextForm.of(Long.class, Object::toString, ValueText::parseInt64)),
    NUMERIC(16, StorageForm.OBJECTS, TextForm.of(BigDecimal.class, Decimals::format, Decimals::parseNumeric)),
    BIGNUMERIC(32, StorageForm.OBJECTS, TextForm.of(BigDecimal.class, Decimals::format, Decimals::parseBigNumeric)),
    FLOAT64(8, StorageForm.DOUBLES, TextForm.of(Double.class, FloatText::format, FloatText::parse)),
    STRING(2, StorageForm.BINARIES, TextForm.of(String.class, text -> text, text -> text)),
    BYTES(2, StorageForm.BINARIES, TextForm.of(Bytes.class, Bytes::base64, Bytes::utf8)),
    DATE(8, LongEncoding.EPOCH_DAYS, TextForm.of(LocalDate.class, Object::toString, TimeText::parseDate)),
    TIME(8, LongEncoding.MICROS_OF_DAY, TextForm.of(LocalTime.class, TimeText::format, TimeText::parseTime)),
    DATETIME(
            8,
            LongEncoding.LOCAL_EPOCH_MICROS,
            TextForm.of(LocalDateTime.class, TimeText::format, TimeText::parseDateTime)),
    TIMESTAMP(8, LongEncoding.EPOCH_MICROS, TextForm.zoned(Instant.class, TimeText::format, TimeText::parseTimestamp)),
    INTERVAL(16, StorageForm.OBJECTS, TextForm.of(Interval.class, IntervalText::format, IntervalText::parse)),
    /** Held as canonical text: no spaces, and keys in order. */
    JSON(0, StorageForm.BINARIES, TextForm.of(String.class, text -> text, JsonText::canonical));

    private final int fixedBytes;
    private final StorageForm storageForm;
    private final @Nullable LongEncoding longEncoding;
    private final TextForm textForm;

    ScalarType(int fixedBytes, LongEncoding longEncoding, TextForm textForm) {
        this(fixedBytes, StorageForm.LONGS, longEncoding, textForm);
    }

    ScalarType(int fixedBytes, StorageForm storageForm, TextForm textForm) {
        this(fixedBytes, storageForm, null, textForm);
    }

    ScalarType(int fixedBytes, StorageForm storageForm, @Nullable LongEncoding longEncoding, TextForm textForm) {
        this.fixedBytes = fixedBytes;
        this.storageForm = storageForm;
        this.longEncoding = longEncoding;
        this.textForm = textForm;
    }

    /** The type with this name or alias, in any letter case. */
    public static Optional<ScalarType> named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "INT", "SMALLINT", "INTEGER", "BIGINT", "TINYINT", "BYTEINT" -> Optional.of(INT64);
            case "BOOLEAN" -> Optional.of(BOOL);
            case "DECIMAL" -> Optional.of(NUMERIC);
            case "BIGDECIMAL" -> Optional.of(BIGNUMERIC);
            default ->
                Arrays.stream(values())
                        .filter(type -> type.name().equals(upper))
                        .findFirst();
        };
    }

    public StorageForm storageForm() {
        return storageForm;
    }

    /** Only for a type that is stored as {@link StorageForm#LONGS}. */
    public long toLong(Object value) {
        return Objects.requireNonNull(longEncoding).encode(value);
    }

    /** The inverse of {@link #toLong}. */
    public Object fromLong(long value) {
        return Objects.requireNonNull(longEncoding).decode(value);
    }

    /** BigQuery's logical size of so many values, which have this length in all if they are binaries. */
    public long logicalBytes(long values, long length) {
        return fixedBytes * values + (storageForm == StorageForm.BINARIES ? length : 0);
    }

    @Override
    public long logicalBytes(@Nullable Object value, List<Integer> fieldPath) {
        if (value instanceof String text) {
            return logicalBytes(1, Utf8.encodedLength(text));
        }
        return value == null ? 0 : logicalBytes(1, value instanceof Bytes bytes ? bytes.length() : 0);
    }

    /** As CAST AS STRING writes it, but BYTES are base64. */
    public String format(Object value, ZoneId zone) {
        return textForm.writer().apply(value, zone);
    }

    /** As CAST reads a STRING, with its errors. The zone is for a timestamp that names none. */
    public Object parse(String text, ZoneId zone) {
        return textForm.reader().apply(text, zone);
    }

    public Object parse(String text) {
        return parse(text, ZoneOffset.UTC);
    }

    public boolean isNumber() {
        return this == INT64 || this == NUMERIC || this == BIGNUMERIC || this == FLOAT64;
    }

    @Override
    public boolean isOrderable() {
        return switch (this) {
            case BOOL, INT64, NUMERIC, BIGNUMERIC, FLOAT64, STRING, BYTES, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL ->
                true;
            case JSON -> false;
        };
    }

    @Override
    public String sql() {
        return name();
    }

    @Override
    public boolean isEquivalentTo(Type other) {
        return this == other;
    }
}
