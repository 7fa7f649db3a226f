package dev.coppice.engine.duckdb.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * The functions of DuckDB's C API that the driver binds but keeps to its own package. Its public vectors carry no
 * bytes, times, intervals, lists or structs, and its chunked result takes a failure for the end of the rows. Only this
 * package reaches into the driver or touches native memory. Pointers are direct buffers.
 */
enum CApi {
    FETCH_CHUNK,
    RESULT_ERROR,
    DATA_CHUNK_GET_SIZE,
    DATA_CHUNK_GET_VECTOR,
    DESTROY_DATA_CHUNK,
    VECTOR_GET_DATA,
    VECTOR_GET_STRING,
    VECTOR_GET_VALIDITY,
    VECTOR_ENSURE_VALIDITY_WRITABLE,
    VECTOR_ASSIGN_STRING_ELEMENT_LEN,
    VECTOR_ASSIGN_STRING_ELEMENTS,
    LIST_VECTOR_GET_CHILD,
    LIST_VECTOR_GET_SIZE,
    LIST_VECTOR_SET_SIZE,
    LIST_VECTOR_RESERVE,
    STRUCT_VECTOR_GET_CHILD,
    CREATE_LOGICAL_TYPE,
    CREATE_DECIMAL_TYPE,
    CREATE_LIST_TYPE,
    CREATE_STRUCT_TYPE,
    DESTROY_LOGICAL_TYPE,
    CREATE_SCALAR_FUNCTION,
    SCALAR_FUNCTION_SET_NAME,
    SCALAR_FUNCTION_ADD_PARAMETER,
    SCALAR_FUNCTION_SET_VARARGS,
    SCALAR_FUNCTION_SET_RETURN_TYPE,
    SCALAR_FUNCTION_SET_SPECIAL_HANDLING,
    SCALAR_FUNCTION_SET_VOLATILE,
    SCALAR_FUNCTION_SET_EXTRA_INFO,
    SCALAR_FUNCTION_SET_FUNCTION,
    SCALAR_FUNCTION_SET_ERROR,
    REGISTER_SCALAR_FUNCTION,
    DESTROY_SCALAR_FUNCTION;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Method method;

    CApi() {
        String function = "duckdb_" + name().toLowerCase(Locale.ROOT);
        method = Arrays.stream(DuckDBBindings.class.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(function))
                .findFirst()
                .orElseThrow(() -> new LinkageError("The DuckDB driver no longer binds " + function));
        method.setAccessible(true);
    }

    static ByteBuffer pointerOf(DuckDBConnection connection) {
        return field(connection, "connRef");
    }

    static ByteBuffer pointerOf(DuckDBChunkedResult result) {
        return field(result, "resultRef");
    }

    private static ByteBuffer field(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return (ByteBuffer) field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The DuckDB driver no longer has " + name, e);
        }
    }

    @Nullable
    Object call(Object... arguments) {
        try {
            return method.invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(method.getName() + " failed", e);
        }
    }

    ByteBuffer pointer(Object... arguments) {
        return (ByteBuffer) Objects.requireNonNull(call(arguments), method.getName());
    }

    int number(Object... arguments) {
        return Math.toIntExact(((Number) Objects.requireNonNull(call(arguments))).longValue());
    }
}
