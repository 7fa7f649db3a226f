package dev.coppice.engine.spark.sql;

import com.google.common.hash.Hashing;
import dev.coppice.engine.ValueSizes;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Reason;
import dev.coppice.model.Type;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.jspecify.annotations.Nullable;

/** A function's Java body at the types of a call, as Spark runs it. It takes its arguments as one struct. */
final class JavaCall implements UDF1<Row, @Nullable Object> {
    private static final long serialVersionUID = 1;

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
            ValueSizes.checkRow(ValueSizes.bytes(values));
            return SparkRows.write(result, body.apply(new Arguments(types, values, result)));
        } catch (CoppiceException e) {
            if (safe && e.reason() != Reason.RESOURCES_EXCEEDED) {
                return null;
            }
            throw new IllegalArgumentException(CarriedFailures.wrap(e));
        }
    }
}
