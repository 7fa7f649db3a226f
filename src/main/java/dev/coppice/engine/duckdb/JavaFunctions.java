package dev.coppice.engine.duckdb;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.Reason;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.model.text.ValueText;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBConnection;
import org.duckdb.ScalarCallback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes Java bodies callable from SQL. Each is registered when a query first needs it with some types. */
final class JavaFunctions {
    static final String PARSE_BIGNUMERIC = "parse_bignumeric";

    private static final Logger LOG = LoggerFactory.getLogger(JavaFunctions.class);
    private static final int NULL_TYPE_ID = 36;

    private record Key(Overload<?> overload, List<Type> types, Type result, boolean safe) {}

    private final DuckDBConnection connection;
    private final Map<Key, String> names = new HashMap<>();

    JavaFunctions(DuckDBConnection connection) {
        this.connection = connection;
        // The type of NULL fits any branch of a CASE. Unlike DuckDB's own error(), this may stand under TRY.
        register("fail", text(ScalarType.BOOL, JavaFunctions::fail), CApi.CREATE_LOGICAL_TYPE.pointer(NULL_TYPE_ID));
        register(PARSE_BIGNUMERIC, text(ScalarType.BIGNUMERIC, JavaFunctions::parse));
    }

    private static Callback text(Type result, Body body) {
        return new Callback(List.of(ScalarType.STRING), result, body, false, false);
    }

    private static Object fail(Arguments row) {
        throw CoppiceException.invalidQuery(String.valueOf(row.value(0)));
    }

    private static @Nullable Object parse(Arguments row) {
        return row.value(0) instanceof String text ? ValueText.parse(ScalarType.BIGNUMERIC, text) : null;
    }

    /** The SQL name of the call's body over arguments of these types. */
    synchronized String nameOf(BoundCall call, List<Type> types) {
        return names.computeIfAbsent(new Key(call.overload(), types, call.type(), call.safe()), key -> {
            String name = "java_" + names.size();
            boolean isVolatile = call.function().is(SqlFunction.Trait.VOLATILE);
            register(name, new Callback(types, call.type(), call.body(), call.safe(), isVolatile));
            return name;
        });
    }

    private void register(String name, Callback callback) {
        register(name, callback, DuckDbTypes.create(callback.result));
    }

    private void register(String name, Callback callback, ByteBuffer resultType) {
        ByteBuffer function = CApi.CREATE_SCALAR_FUNCTION.pointer();
        CApi.SCALAR_FUNCTION_SET_NAME.call(function, name.getBytes(StandardCharsets.UTF_8));
        for (Type type : callback.types) {
            ByteBuffer parameter = DuckDbTypes.create(type);
            CApi.SCALAR_FUNCTION_ADD_PARAMETER.call(function, parameter);
            CApi.DESTROY_LOGICAL_TYPE.call(parameter);
        }
        CApi.SCALAR_FUNCTION_SET_RETURN_TYPE.call(function, resultType);
        CApi.DESTROY_LOGICAL_TYPE.call(resultType);
        CApi.SCALAR_FUNCTION_SET_SPECIAL_HANDLING.call(function);
        if (callback.isVolatile) {
            CApi.SCALAR_FUNCTION_SET_VOLATILE.call(function);
        }
        CApi.SCALAR_FUNCTION_SET_EXTRA_INFO.call(function, new ScalarCallback() {
            @Override
            public void execute(ByteBuffer call, ByteBuffer chunk, ByteBuffer output) {
                callback.execute(call, chunk, output);
            }
        });
        CApi.SCALAR_FUNCTION_SET_FUNCTION.call(function);
        int status = CApi.REGISTER_SCALAR_FUNCTION.number(CApi.pointerOf(connection), function);
        CApi.DESTROY_SCALAR_FUNCTION.call(function);
        if (status != 0) {
            throw new IllegalStateException("A function of " + callback.types + " could not be registered");
        }
    }

    private record Callback(List<Type> types, Type result, Body body, boolean safe, boolean isVolatile) {

        void execute(ByteBuffer call, ByteBuffer chunk, ByteBuffer output) {
            try {
                VectorWriter.write(output, result, apply(chunk));
            } catch (CoppiceException e) {
                report(call, e);
            } catch (OutOfMemoryError | StackOverflowError e) {
                report(call, new CoppiceException(Reason.RESOURCES_EXCEEDED, DuckDbErrors.OUT_OF_MEMORY));
            } catch (RuntimeException e) {
                LOG.error("A function of {} failed", types, e);
                report(call, CoppiceException.invalidQuery("A function failed on its arguments"));
            }
        }

        private List<@Nullable Object> apply(ByteBuffer chunk) {
            int size = CApi.DATA_CHUNK_GET_SIZE.number(chunk);
            List<VectorReader> columns = VectorReader.columns(chunk, types, size);
            List<@Nullable Object> results = new ArrayList<>(size);
            @Nullable Object[] previous = null;
            for (int row = 0; row < size; row++) {
                @Nullable Object[] values = new Object[columns.size()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = columns.get(i).get(row);
                }
                boolean repeated = !isVolatile && Arrays.equals(values, previous);
                results.add(
                        repeated ? results.get(row - 1) : apply(new Arguments(types, Arrays.asList(values), result)));
                previous = values;
            }
            return results;
        }

        private @Nullable Object apply(Arguments row) {
            try {
                return body.apply(row);
            } catch (CoppiceException e) {
                if (safe) {
                    return null;
                }
                throw e;
            }
        }

        private static void report(ByteBuffer call, CoppiceException failure) {
            CApi.SCALAR_FUNCTION_SET_ERROR.call(call, DuckDbErrors.wrap(failure).getBytes(StandardCharsets.UTF_8));
        }
    }
}
