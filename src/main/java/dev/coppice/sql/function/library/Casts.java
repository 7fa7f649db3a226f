package dev.coppice.sql.function.library;

import com.google.common.base.Utf8;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This family declares CAST. An engine converts the values for which it agrees with BigQuery, and Java the rest. */
public final class Casts extends Family {
    private static final String CAST = "$CAST";

    Casts() {
        super("Casts");
    }

    @Override
    protected void declare() {
        scalar(
                CAST,
                takes(ANY)
                        .returns(ANY)
                        .sql(Casts::sql)
                        .spark(Casts::onSpark)
                        .javaOverArguments(row -> convert(row.value(0), row.type(0), row.resultType())));
    }

    public static Expr.Call asCall(Expr.Cast cast) {
        return new Expr.Call(CAST, List.of(cast.operand()), cast.type(), cast.safe());
    }

    /** The engine casts a template to its call's type, so {@code $1} alone is DuckDB's own conversion. */
    private static String sql(BoundCall call) {
        if (!(call.argumentType(0) instanceof ScalarType from && call.type() instanceof ScalarType to)
                || to == ScalarType.BIGNUMERIC) {
            return "$java";
        }
        return switch (from) {
            case BOOL, DATE -> "$1";
            case INT64 -> to == ScalarType.BOOL ? "$1 <> 0" : "$1";
            case FLOAT64 ->
                switch (to) {
                    case INT64 -> below("9e18", "round($1)::BIGINT");
                    case NUMERIC -> Arithmetic.nearestNumeric("$1", 2);
                    case STRING -> TextCasts.OF_FLOAT;
                    case BOOL, FLOAT64, BIGNUMERIC, BYTES, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL, JSON -> "$java";
                };
            case NUMERIC ->
                switch (to) {
                    case INT64 -> below("9000000000000000000", "$1::BIGINT");
                    case FLOAT64 -> below("9000000000000000", "$1::DOUBLE");
                    case STRING -> TextCasts.OF_NUMERIC;
                    case BOOL, NUMERIC, BIGNUMERIC, BYTES, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL, JSON -> "$java";
                };
            case DATETIME, TIMESTAMP -> to == ScalarType.STRING ? TextCasts.ofTime(from) : "$1";
            case STRING -> to == ScalarType.BYTES ? "encode($1)" : TextCasts.to(to, call.safe());
            case TIME -> to == ScalarType.STRING ? TextCasts.ofTime(from) : "$java";
            case BIGNUMERIC, BYTES, INTERVAL, JSON -> "$java";
        };
    }

    private static String onSpark(BoundCall call) {
        if (!(call.argumentType(0) instanceof ScalarType from && call.type() instanceof ScalarType to)
                || to == ScalarType.BIGNUMERIC
                || to == ScalarType.TIME) {
            return "$java";
        }
        return switch (from) {
            case BOOL, DATE, INT64 -> sql(call);
            case DATETIME, TIMESTAMP -> to == ScalarType.STRING ? "$java" : "$1";
            case FLOAT64 ->
                to == ScalarType.INT64
                        ? below("9e18 OR abs($1 - rint($1)) = 0.5D", "CAST(rint($1) AS BIGINT)")
                        : "$java";
            case NUMERIC ->
                switch (to) {
                    case INT64 -> below("9000000000000000000", "CAST(round($1) AS BIGINT)");
                    case FLOAT64 -> "CAST($1 AS STRING)";
                    case BOOL, NUMERIC, BIGNUMERIC, STRING, BYTES, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL, JSON ->
                        "$java";
                };
            case STRING -> to == ScalarType.BYTES ? "$1" : TextCasts.onSpark(to);
            case BIGNUMERIC, BYTES, TIME, INTERVAL, JSON -> "$java";
        };
    }

    private static String below(String limit, String sql) {
        return "CASE WHEN abs($1) >= " + limit + " THEN $java ELSE " + sql + " END";
    }

    /** A struct may lack the last of the wanted fields, as one in a file that is older than they are does. */
    private static @Nullable Object convert(@Nullable Object value, Type from, Type to) {
        if (value == null || from.equals(to)) {
            return value;
        }
        if (from instanceof ArrayType source && to instanceof ArrayType target) {
            return Values.parts(value).stream()
                    .map(element -> convert(element, source.element(), target.element()))
                    .toList();
        }
        if (from instanceof StructType source && to instanceof StructType target) {
            @Nullable Object[] fields = new Object[target.fields().size()];
            for (int i = 0; i < fields.length; i++) {
                fields[i] = i < source.fields().size()
                        ? convert(Values.parts(value).get(i), source.typeAt(i), target.typeAt(i))
                        : valueIfMissing(target.typeAt(i));
            }
            return Values.list(fields);
        }
        return convertScalar(value, from, (ScalarType) to);
    }

    /** What a column or a field holds in the rows that are older than it is. No stored array is NULL. */
    public static @Nullable Object valueIfMissing(Type type) {
        return type instanceof ArrayType ? List.of() : null;
    }

    private static Object convertScalar(Object value, Type from, ScalarType to) {
        if (value instanceof String text) {
            return to.parse(text);
        }
        if (to == ScalarType.STRING) {
            return value instanceof Bytes bytes ? utf8(bytes) : ValueText.format(from, value);
        }
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        }
        if (value instanceof Number number) {
            return number(number, to);
        }
        long micros = ((ScalarType) from).toLong(value) * (from == ScalarType.DATE ? Micros.PER_DAY : 1);
        if (to == ScalarType.DATE) {
            return to.fromLong(Math.floorDiv(micros, Micros.PER_DAY));
        }
        return to.fromLong(to == ScalarType.TIME ? Math.floorMod(micros, Micros.PER_DAY) : micros);
    }

    private static String utf8(Bytes bytes) {
        if (!Utf8.isWellFormed(bytes.array())) {
            throw CoppiceException.invalidQuery("Invalid cast of bytes to UTF8 string");
        }
        return new String(bytes.array(), StandardCharsets.UTF_8);
    }

    static Object number(Number number, ScalarType to) {
        if (to == ScalarType.FLOAT64) {
            // On JDK 17 BigDecimal's own conversion is not always the nearest.
            return Double.parseDouble(number.toString());
        }
        if (number instanceof Double real && !Double.isFinite(real)) {
            String target = to == ScalarType.INT64 ? "an integer" : Arithmetic.nameOf(to);
            throw CoppiceException.invalidQuery("Illegal conversion of non-finite floating point number to " + target
                    + ": " + Arithmetic.text(real));
        }
        BigDecimal value = decimal(number);
        if (to == ScalarType.BOOL) {
            return value.signum() != 0;
        }
        if (to != ScalarType.INT64) {
            return Decimals.fit(to, value).orElseThrow(() -> outOfRange(number, to));
        }
        BigInteger whole = value.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (whole.bitLength() >= Long.SIZE) {
            throw outOfRange(number, to);
        }
        return whole.longValue();
    }

    private static CoppiceException outOfRange(Number number, Type type) {
        return CoppiceException.invalidQuery(Arithmetic.nameOf(type) + " out of range: " + Arithmetic.text(number));
    }

    /** Exactly the value of a finite number of any type. */
    static BigDecimal decimal(Object number) {
        if (number instanceof Double real) {
            return new BigDecimal(real);
        }
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
    }
}
