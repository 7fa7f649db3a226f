package dev.coppice.engine.duckdb;

import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.engine.render.CarriedFailures;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.duckdb.ScalarCallback;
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
    private static final int ANY_TYPE_ID = 34;
    private static final int NULL_TYPE_ID = 36;
    private static final int MOST_STRUCT_TYPES = 10_000;

    /** The result's type is DuckDB's, in which the names of fields make no difference. */
    private record Shape(String result, boolean isVolatile) {}

    private interface Work {
        /** @param thread the same for each chunk that one thread gives to one expression */
        void apply(int thread, ByteBuffer chunk, ByteBuffer output);
    }

    /** Is told the sizes of the values in a thread's chunk of rows. */
    interface Counter {
        void count(int thread, DoubleSummaryStatistics sizes);
    }

    private final DuckDBConnection connection;
    private final Map<Shape, String> names = new HashMap<>();
    private final Map<Long, Work> bodies = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private int structTypes;

    JavaFunctions(DuckDBConnection connection) {
        this.connection = connection;
        // The type of NULL fits any branch of a CASE. Unlike DuckDB's own error(), this may stand under TRY.
        registerOfText(FAIL, CApi.CREATE_LOGICAL_TYPE.pointer(NULL_TYPE_ID), ScalarType.BOOL, JavaFunctions::fail);
        registerOfText(
                PARSE_BIGNUMERIC,
                DuckDbTypes.create(ScalarType.BIGNUMERIC),
                ScalarType.BIGNUMERIC,
                JavaFunctions::parse);
        register(takingAnything(), COUNT, DuckDbTypes.create(ScalarType.BOOL), this::callNumbered);
        ByteBuffer forEachRow = takingAnything();
        CApi.SCALAR_FUNCTION_SET_VOLATILE.call(forEachRow);
        register(forEachRow, COUNT_COPIES, DuckDbTypes.create(ScalarType.BOOL), this::callNumbered);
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
        return add((thread, chunk, output) -> {
            memory.check();
            try {
                body.apply(chunk, 1, output, memory.progress(), bytes -> results.replace(thread, bytes));
            } catch (OutOfMemoryError e) {
                throw memory.refuse(DuckDbErrors.outOfMemory());
            } catch (CoppiceException e) {
                throw e.reason() == Reason.RATE_LIMIT_EXCEEDED ? memory.refuse(e) : e;
            }
        });
    }

    /** The number for {@link #count}, which tells the counter of each chunk of rows. */
    long addCounter(Counter counter) {
        return add((thread, chunk, output) -> {
            int rows = CApi.DATA_CHUNK_GET_SIZE.number(chunk);
            DoubleBuffer sizes = VectorReader.data(
                            CApi.DATA_CHUNK_GET_VECTOR.pointer(chunk, 1), ScalarType.FLOAT64, rows)
                    .asDoubleBuffer();
            counter.count(
                    thread, IntStream.range(0, rows).mapToDouble(sizes::get).summaryStatistics());
            VectorWriter.write(output, ScalarType.BOOL, 0, Collections.nCopies(rows, null));
        });
    }

    /** The number for {@link #countSpread}. */
    long addCounter(WindowCopies copies, ValueMemory.Account.Holding held) {
        return add((thread, chunk, output) -> {
            int rows = CApi.DATA_CHUNK_GET_SIZE.number(chunk);
            LongBuffer sizes = integers(chunk, 1, rows);
            LongBuffer buckets = integers(chunk, 2, rows);
            synchronized (copies) {
                for (int row = 0; row < rows; row++) {
                    copies.add((int) buckets.get(row), Ints.saturatedCast(sizes.get(row)));
                }
                held.replace(0, copies.bytes());
            }
            VectorWriter.write(output, ScalarType.BOOL, 0, Collections.nCopies(rows, null));
        });
    }

    private static LongBuffer integers(ByteBuffer chunk, int column, int rows) {
        return VectorReader.data(CApi.DATA_CHUNK_GET_VECTOR.pointer(chunk, column), ScalarType.INT64, rows)
                .asLongBuffer();
    }

    private long add(Work work) {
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
                .mapToObj(i -> ", CAST(" + arguments.get(i) + " AS "
                        + DuckDbTypes.name(body.types().get(i)) + ")")
                .collect(Collectors.joining("", name + "(" + number + "::BIGINT", ")"));
        return DuckDbTypes.hasFixedSize(body.result()) ? sql : outsideMemoryLimit(sql);
    }

    static String parseBigNumeric(String text) {
        return outsideMemoryLimit(PARSE_BIGNUMERIC + "(" + text + ")");
    }

    /**
     * A vector that grows past the memory limit while Java fills it ends the process, since the driver does not catch
     * DuckDB's exception. The vectors of a function's arguments are not counted, so the call is made one of those.
     */
    private static String outsideMemoryLimit(String call) {
        return DuckDbTypes.fieldAt("row(" + call + ")", 0);
    }

    private synchronized String nameOf(Type result, boolean isVolatile) {
        return names.computeIfAbsent(new Shape(DuckDbTypes.name(result), isVolatile), shape -> {
            if (shape.result.startsWith("STRUCT") && ++structTypes > MOST_STRUCT_TYPES) {
                throw DuckDbErrors.resourcesExceeded("Casts and functions have given more than " + MOST_STRUCT_TYPES
                        + " different STRUCT types since the server started.");
            }
            String name = PREFIX + names.size();
            ByteBuffer function = takingAnything();
            if (isVolatile) {
                CApi.SCALAR_FUNCTION_SET_VOLATILE.call(function);
            }
            register(function, name, DuckDbTypes.create(result), this::callNumbered);
            return name;
        });
    }

    private static ByteBuffer takingAnything() {
        ByteBuffer function = CApi.CREATE_SCALAR_FUNCTION.pointer();
        setType(CApi.SCALAR_FUNCTION_SET_VARARGS, function, CApi.CREATE_LOGICAL_TYPE.pointer(ANY_TYPE_ID));
        return function;
    }

    private void callNumbered(int thread, ByteBuffer chunk, ByteBuffer output) {
        ByteBuffer first = CApi.DATA_CHUNK_GET_VECTOR.pointer(chunk, 0);
        Work body = bodies.get(VectorReader.data(first, ScalarType.INT64, 1).getLong(0));
        if (body == null) {
            throw new CoppiceException(Reason.STOPPED, "The query has ended");
        }
        body.apply(thread, chunk, output);
    }

    private void registerOfText(String name, ByteBuffer declaredResult, Type result, Body body) {
        ByteBuffer function = CApi.CREATE_SCALAR_FUNCTION.pointer();
        setType(CApi.SCALAR_FUNCTION_ADD_PARAMETER, function, DuckDbTypes.create(ScalarType.STRING));
        JavaBody ofText = new JavaBody(List.of(ScalarType.STRING), result, body, false, false);
        register(
                function,
                name,
                declaredResult,
                (thread, chunk, output) -> ofText.apply(chunk, 0, output, new Progress(), bytes -> {}));
    }

    private static void setType(CApi setter, ByteBuffer function, ByteBuffer type) {
        setter.call(function, type);
        CApi.DESTROY_LOGICAL_TYPE.call(type);
    }

    private void register(ByteBuffer function, String name, ByteBuffer resultType, Work work) {
        CApi.SCALAR_FUNCTION_SET_NAME.call(function, name.getBytes(StandardCharsets.UTF_8));
        setType(CApi.SCALAR_FUNCTION_SET_RETURN_TYPE, function, resultType);
        CApi.SCALAR_FUNCTION_SET_SPECIAL_HANDLING.call(function);
        CApi.SCALAR_FUNCTION_SET_EXTRA_INFO.call(function, new ScalarCallback() {
            @Override
            public void execute(ByteBuffer call, ByteBuffer chunk, ByteBuffer output) {
                reportingFailures(call, () -> work.apply(threadOf(call), chunk, output));
            }
        });
        CApi.SCALAR_FUNCTION_SET_FUNCTION.call(function);
        int status = CApi.REGISTER_SCALAR_FUNCTION.number(CApi.pointerOf(connection), function);
        CApi.DESTROY_SCALAR_FUNCTION.call(function);
        if (status != 0) {
            throw new IllegalStateException("The function " + name + " could not be registered");
        }
    }

    /**
     * DuckDB's threads join the JVM anew for each call, so they are told apart by the call's address, which is on the
     * thread's stack.
     */
    private static int threadOf(ByteBuffer call) {
        return call.alignmentOffset(0, 1 << 30);
    }

    private static void reportingFailures(ByteBuffer call, Runnable work) {
        try {
            work.run();
        } catch (CoppiceException e) {
            report(call, e);
        } catch (OutOfMemoryError | StackOverflowError e) {
            report(call, DuckDbErrors.outOfMemory());
        } catch (RuntimeException e) {
            LOG.error("A function failed", e);
            report(call, CoppiceException.invalidQuery("A function failed on its arguments"));
        }
    }

    private static void report(ByteBuffer call, CoppiceException failure) {
        CApi.SCALAR_FUNCTION_SET_ERROR.call(call, CarriedFailures.wrap(failure).getBytes(StandardCharsets.UTF_8));
    }
}
