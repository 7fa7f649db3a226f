package dev.coppice.engine.spark.sql;

import com.google.common.hash.Hashing;
import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.engine.ValueSizes;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.jspecify.annotations.Nullable;

/** A function's Java body at the types of a call, as Spark runs it. It takes its arguments as one struct. */
final class JavaCall implements UDF1<Row, @Nullable Object> {
    private static final long serialVersionUID = 1;

    /** Spark holds a value in several boxed copies, and a worker that runs out of memory takes other jobs' tasks along. */
    private static final long MOST_BYTES = 32 << 20;

    static final String TOO_LARGE = "A function's value passes Spark's limit of " + ByteSizes.format(MOST_BYTES);

    private final String function;
    private final int overload;
    private final List<Type> types;
    private final Type result;
    private final boolean safe;
    private transient @Nullable Body body;

    JavaCall(BoundCall call, List<Expr> arguments) {
        this.function = call.function().name();
        this.overload = call.overloadNumber();
        this.types = arguments.stream().map(Expr::type).toList();
        this.result = call.type();
        this.safe = call.safe();
    }

    /** Equal calls have equal names, so a session registers each once, and Spark works it out once. */
    String name() {
        String signature = function + " " + overload + " " + types + " " + result + " " + safe;
        return "j"
                + Hashing.sha256()
                        .hashString(signature, StandardCharsets.UTF_8)
                        .toString()
                        .substring(0, 32);
    }

    Type result() {
        return result;
    }

    @Override
    public @Nullable Object call(Row arguments) {
        if (body == null) {
            body = Functions.get(function).bodyOf(overload);
        }
        try {
            List<@Nullable Object> values = SparkRows.read(types, arguments);
            checkSize(values);
            Object value = body.apply(new Arguments(types, values, result));
            checkSize(value);
            return SparkRows.write(result, value);
        } catch (CoppiceException e) {
            if (safe) {
                return null;
            }
            throw new IllegalArgumentException(CarriedFailures.wrap(e));
        }
    }

    private static void checkSize(@Nullable Object value) {
        if (ValueSizes.bytes(value) > MOST_BYTES) {
            throw new IllegalStateException(TOO_LARGE);
        }
    }
}
