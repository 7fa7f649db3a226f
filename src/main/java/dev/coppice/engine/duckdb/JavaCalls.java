package dev.coppice.engine.duckdb;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.BytesBody;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes one statement's calls of Java bodies, which stay callable until it is closed. */
final class JavaCalls implements AutoCloseable {
    private record Key(
            Overload<?> overload,
            List<Type> types,
            Type result,
            boolean safe,
            int argumentsHash,
            List<Expr> constants) {}

    private record Counter(String holding, boolean adds) {}

    private final JavaFunctions functions;

    /** Equal calls get equal SQL, so that DuckDB works them out once. */
    private final Map<Key, Long> numbers = new HashMap<>();

    private final List<Long> nameless = new ArrayList<>();
    private final Map<Counter, Long> counters = new HashMap<>();
    private final Map<String, ValueMemory.Account.Holding> holdings = new HashMap<>();
    private final long memoryLimit;
    private final ValueMemory.Account memory;

    JavaCalls(JavaFunctions functions, ValueMemory shared, Progress progress) {
        this.memoryLimit = shared.limit();
        this.memory = shared.new Account(progress);
        this.functions = functions;
    }

    String sql(BoundCall call, List<Expr> arguments, Function<Expr, String> writer) {
        Optional<Body> ofFirst = withConstants(call, arguments);
        List<Expr> passed = ofFirst.isPresent() ? arguments.subList(0, 1) : arguments;
        List<Type> types = passed.stream().map(Expr::type).toList();
        boolean isVolatile = call.function().is(SqlFunction.Trait.VOLATILE);
        JavaBody body = new JavaBody(types, call.type(), ofFirst.orElseGet(call::body), call.safe(), isVolatile);
        List<String> written = passed.stream().map(writer).toList();
        List<Expr> constants = arguments.subList(passed.size(), arguments.size());
        long number = numbers.computeIfAbsent(
                new Key(call.overload(), types, call.type(), call.safe(), written.hashCode(), constants),
                key -> functions.add(body, memory));
        return functions.call(number, body, written);
    }

    /** A body that already has all the arguments but the first. An invalid one fails only once a row gets there. */
    private static Optional<Body> withConstants(BoundCall call, List<Expr> arguments) {
        if (!(call.body() instanceof BytesBody body)) {
            return Optional.empty();
        }
        @Nullable Object[] values = new Object[arguments.size()];
        for (int i = 1; i < values.length; i++) {
            if (!(arguments.get(i) instanceof Expr.Literal literal) || literal.value() == null) {
                return Optional.empty();
            }
            values[i] = literal.value();
        }
        List<Type> types = arguments.stream().map(Expr::type).toList();
        try {
            return Optional.of(body.readerFor().apply(new Arguments(types, Arrays.asList(values), call.type())));
        } catch (CoppiceException invalid) {
            return Optional.empty();
        }
    }

    /** A call of a body that belongs to no function. */
    String sql(JavaBody body, List<String> arguments) {
        long number = functions.add(body, memory);
        nameless.add(number);
        return functions.call(number, body, arguments);
    }

    /** Counts what lasts as long as the statement. */
    void hold(long bytes) {
        memory.new Holding().add(bytes);
    }

    long memoryLimit() {
        return memoryLimit;
    }

    /** Throws if the statement's values did not fit, even where it caught that error. */
    void check() {
        memory.check();
    }

    /** SQL that fails if the bytes of a chunk's rows do not fit beside what the named holding has, or else in its place. */
    String count(String holding, boolean adds, String bytes, List<String> others) {
        return JavaFunctions.count(counter(holding, adds), bytes, others);
    }

    /** The same for a value of which each row gets its own copy. */
    String countCopies(String holding, String bytes) {
        return JavaFunctions.countCopies(counter(holding, false), bytes);
    }

    /** The same for what a window function may copy of all the values so far. */
    String countSpread(WindowCopies copies, String bytes, String bucket) {
        long number = functions.addCounter(copies, memory.new Holding());
        nameless.add(number);
        return JavaFunctions.countSpread(number, bytes, bucket);
    }

    private long counter(String holding, boolean adds) {
        ValueMemory.Account.Holding held = holdings.computeIfAbsent(holding, name -> memory.new Holding());
        return counters.computeIfAbsent(
                new Counter(holding, adds),
                key -> functions.addCounter(
                        adds
                                ? (thread, sizes) -> held.add((long) sizes.getSum())
                                : (thread, sizes) -> held.replace(thread, (long) sizes.getSum())));
    }

    @Override
    public void close() {
        numbers.values().forEach(functions::remove);
        counters.values().forEach(functions::remove);
        nameless.forEach(functions::remove);
        memory.close();
    }
}
