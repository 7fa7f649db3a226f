package dev.coppice.engine.duckdb;

import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.duckdb.internal.ScalarCall;
import dev.coppice.engine.duckdb.internal.ScalarFunction;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes Java bodies callable from SQL. DuckDB never forgets a function, so it gets only one for each type of result.
 * That takes the number of a body, which lasts as long as its statement, and then the body's own arguments.
 */
final class JavaFunctions {
    private static final Logger LOG = LoggerFactory.getLogger(JavaFunctions.class);
    private static final String PREFIX = "java_";
    private static final String FAIL = "fail";
    private static final String PARSE_BIGNUMERIC = "parse_bignumeric";
    private static final String COUNT = "count_bytes";
    private static final String COUNT_COPIES = "count_copies";
    private static final int MOST_STRUCT_TYPES = 10_000;

    /** The result's type is DuckDB's, in which the names of fields make no difference. */
    private record Shape(String result, boolean isVolatile) {}

    /** Is told the sizes of the values in a thread's chunk of rows. */
    interface Counter {
        void count(int thread, DoubleSummaryStatistics sizes);
    }

    private final DuckDBConnection connection;
    private final Map<Shape, String> names = new HashMap<>();
    private final Map<Long, Consumer<ScalarCall>> bodies = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private int structTypes;

    JavaFunctions(DuckDBConnection connection) {
        this.connection = connection;
        // Unlike DuckDB's own error(), this may stand under TRY.
        register(FAIL, ScalarFunction.takingText().returningNull(), ofText(ScalarType.BOOL, JavaFunctions::fail));
        register(
                PARSE_BIGNUMERIC,
                ScalarFunction.takingText().returning(ScalarType.BIGNUMERIC),
                ofText(ScalarType.BIGNUMERIC, JavaFunctions::parse));
        registerNumbered(COUNT, ScalarType.BOOL, false);
        registerNumbered(COUNT_COPIES, ScalarType.BOOL, true);
    }

    private static Object fail(Arguments row) {
        throw CoppiceException.invalidQuery(String.valueOf(row.value(0)));
    }

    private static @Nullable Object parse(Arguments row) {
        return row.value(0) instanceof String text ? ScalarType.BIGNUMERIC.parse(text) : null;
    }

    /** Whether the SQL may call Java. A string in it can give a false alarm. */
    static boolean isCalledBy(String sql) {
        return sql.contains(PREFIX) || sql.contains(FAIL + "(");
    }

    /** The number by which SQL calls the body, until it is removed. */
    long add(JavaBody body, ValueMemory.Account memory) {
        ValueMemory.Account.Holding results = memory.new Holding();
        return add(call -> {
            memory.check();
            try {
                body.apply(call, 1, memory.progress(), bytes -> results.replace(call.thread(), bytes));
            } catch (OutOfMemoryError e) {
                throw memory.refuse(DuckDbErrors.outOfMemory());
            } catch (CoppiceException e) {
                throw e.reason() == Reason.RATE_LIMIT_EXCEEDED ? memory.refuse(e) : e;
            }
        });
    }

    /** The number for {@link #count}, which tells the counter of each chunk of rows. */
    long addCounter(Counter counter) {
        return add(call -> {
            counter.count(call.thread(), call.doubles(1).summaryStatistics());
            call.write(ScalarType.BOOL, 0, Collections.nCopies(call.rows(), null));
        });
    }

    /** The number for {@link #countSpread}. */
    long addCounter(WindowCopies copies, ValueMemory.Account.Holding held) {
        return add(call -> {
            long[] sizes = call.integers(1);
            long[] buckets = call.integers(2);
            synchronized (copies) {
                for (int row = 0; row < sizes.length; row++) {
                    copies.add((int) buckets[row], Ints.saturatedCast(sizes[row]));
                }
                held.replace(0, copies.bytes());
            }
            call.write(ScalarType.BOOL, 0, Collections.nCopies(sizes.length, null));
        });
    }

    private long add(Consumer<ScalarCall> work) {
        long number = numbers.incrementAndGet();
        bodies.put(number, work);
        return number;
    }

    /** SQL that gives NULL, once the bytes are counted. The other arguments are not looked at. */
    static String count(long number, String bytes, List<String> others) {
        return others.stream()
                .map(other -> ", " + other)
                .collect(Collectors.joining(
                        "", COUNT + "(" + number + "::BIGINT, greatest((" + bytes + ")::DOUBLE, 0)", ")"));
    }

    /** The same, which counts a value for each row even where the rows share it. */
    static String countCopies(long number, String bytes) {
        return COUNT_COPIES + "(" + number + "::BIGINT, (" + bytes + ")::DOUBLE)";
    }

    /** The same, which also tells each row's bucket among {@link WindowCopies}. */
    static String countSpread(long number, String bytes, String bucket) {
        return COUNT_COPIES + "(" + number + "::BIGINT, (" + bytes + ")::BIGINT, (" + bucket + ")::BIGINT)";
    }

    void remove(long number) {
        bodies.remove(number);
    }

    /** How many functions and bodies it holds. */
    synchronized int size() {
        return names.size() + bodies.size();
    }

    /** SQL that calls a body. */
    String call(long number, JavaBody body, List<String> arguments) {
        String name = nameOf(body.result(), body.isVolatile());
        // The function takes anything, and the body reads memory, so nothing is left to DuckDB's choice of types.
        String sql = IntStream.range(0, arguments.size())
                .mapToObj(i -> ", "
                        + cast(arguments.get(i), DuckDbTypes.name(body.types().get(i))))
                .collect(Collectors.joining("", name + "(" + number + "::BIGINT", ")"));
        return DuckDbTypes.hasFixedSize(body.result()) ? sql : outsideMemoryLimit(sql);
    }

    private static String cast(String value, String type) {
        return value.endsWith("::" + type) ? value : "CAST(" + value + " AS " + type + ")";
    }

    static String parseBigNumeric(String text) {
        return outsideMemoryLimit(PARSE_BIGNUMERIC + "(" + text + ")");
    }

    /**
     * A vector that grows past the memory limit while Java fills it ends the process, since the driver does not catch
     * DuckDB's exception. The vectors of a function's arguments are not counted, so the call is made one of those.
     */
    private static String outsideMemoryLimit(String call) {
        return ValueSql.fieldAt("row(" + call + ")", 0);
    }

    private synchronized String nameOf(Type result, boolean isVolatile) {
        return names.computeIfAbsent(new Shape(DuckDbTypes.name(result), isVolatile), shape -> {
            if (shape.result.startsWith("STRUCT") && ++structTypes > MOST_STRUCT_TYPES) {
                throw DuckDbErrors.resourcesExceeded("Casts and functions have given more than " + MOST_STRUCT_TYPES
                        + " different STRUCT types since the server started.");
            }
            String name = PREFIX + names.size();
            registerNumbered(name, result, isVolatile);
            return name;
        });
    }

    private void registerNumbered(String name, Type result, boolean isVolatile) {
        register(name, ScalarFunction.takingAnything().returning(result).volatileIf(isVolatile), call -> {
            Consumer<ScalarCall> body = bodies.get(call.constant(0));
            if (body == null) {
                throw new CoppiceException(Reason.STOPPED, "The query has ended");
            }
            body.accept(call);
        });
    }

    private static Consumer<ScalarCall> ofText(Type result, Body body) {
        JavaBody ofText = new JavaBody(List.of(ScalarType.STRING), result, body, false, false);
        return call -> ofText.apply(call, 0, new Progress(), bytes -> {});
    }

    private void register(String name, ScalarFunction function, Consumer<ScalarCall> work) {
        function.register(connection, name, call -> {
            try {
                work.accept(call);
            } catch (CoppiceException e) {
                call.fail(CarriedFailures.wrap(e));
            } catch (OutOfMemoryError | StackOverflowError e) {
                call.fail(CarriedFailures.wrap(DuckDbErrors.outOfMemory()));
            } catch (RuntimeException e) {
                LOG.error("A function failed", e);
                call.fail(CarriedFailures.wrap(CoppiceException.unexpected(e)));
            }
        });
    }
}
