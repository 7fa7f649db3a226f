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
    private record Key(Overload<?> overload, List<Type> types, Type result, boolean safe, int argumentsHash) {}

    private record Counter(String holding, boolean adds) {}

    private final JavaFunctions functions;

    /** Equal calls get equal SQL, so that DuckDB works them out once. */
    private final Map<Key, Long> numbers = new HashMap<>();

    private final Map<Counter, Long> counters = new HashMap<>();
    private final Map<String, ValueMemory.Holding> holdings = new HashMap<>();
    private final ValueMemory memory;

    JavaCalls(JavaFunctions functions) {
        this.memory = new ValueMemory(functions.memoryLimit());
        this.functions = functions;
    }

    String sql(BoundCall call, List<Expr> arguments, Function<Expr, String> writer) {
        List<Type> types = arguments.stream().map(Expr::type).toList();
        boolean isVolatile = call.function().is(SqlFunction.Trait.VOLATILE);
        JavaBody body = new JavaBody(types, call.type(), call.body(), call.safe(), isVolatile);
        List<String> written = arguments.stream().map(writer).toList();
        long number = numbers.computeIfAbsent(
                new Key(call.overload(), types, call.type(), call.safe(), written.hashCode()),
                key -> functions.add(body, memory.new Holding()::replace));
        return functions.call(number, body, written);
    }

    long memoryLimit() {
        return memory.limit();
    }

    /** SQL that fails if the bytes of a chunk's rows do not fit beside what the named holding has, or else in its place. */
    String count(String holding, boolean adds, String bytes, List<String> others) {
        ValueMemory.Holding held = holdings.computeIfAbsent(holding, name -> memory.new Holding());
        long number = counters.computeIfAbsent(
                new Counter(holding, adds), key -> functions.addCounter(adds ? held::add : held::replace));
        return JavaFunctions.count(number, bytes, others);
    }

    @Override
    public void close() {
        numbers.values().forEach(functions::remove);
        counters.values().forEach(functions::remove);
    }
}
