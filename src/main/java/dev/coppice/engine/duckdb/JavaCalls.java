package dev.coppice.engine.duckdb;

import dev.coppice.model.Type;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.plan.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes one statement's calls of Java bodies, which stay callable until it is closed. */
final class JavaCalls implements AutoCloseable {
    private record Key(Overload<?> overload, List<Type> types, Type result, boolean safe) {}

    private final JavaFunctions functions;

    /** Equal calls get equal SQL, so that DuckDB works them out once. */
    private final Map<Key, Long> numbers = new HashMap<>();

    JavaCalls(JavaFunctions functions) {
        this.functions = functions;
    }

    String sql(BoundCall call, List<Expr> arguments, Function<Expr, String> writer) {
        List<Type> types = arguments.stream().map(Expr::type).toList();
        boolean isVolatile = call.function().is(SqlFunction.Trait.VOLATILE);
        JavaBody body = new JavaBody(types, call.type(), call.body(), call.safe(), isVolatile);
        long number = numbers.computeIfAbsent(
                new Key(call.overload(), types, call.type(), call.safe()), key -> functions.add(body));
        return functions.call(number, body, arguments.stream().map(writer).toList());
    }

    @Override
    public void close() {
        numbers.values().forEach(functions::remove);
    }
}
