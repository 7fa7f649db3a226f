package dev.coppice.engine.duckdb.internal;

import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.duckdb.ScalarCallback;

/** Declares one Java function to DuckDB. It must end with {@link #register}, which frees it. */
public final class ScalarFunction {
    private static final int ANY_TYPE_ID = 34;
    private static final int NULL_TYPE_ID = 36;

    private final ByteBuffer function = CApi.CREATE_SCALAR_FUNCTION.pointer();

    private ScalarFunction() {}

    public static ScalarFunction takingAnything() {
        return new ScalarFunction()
                .set(CApi.SCALAR_FUNCTION_SET_VARARGS, CApi.CREATE_LOGICAL_TYPE.pointer(ANY_TYPE_ID));
    }

    public static ScalarFunction takingText() {
        return new ScalarFunction().set(CApi.SCALAR_FUNCTION_ADD_PARAMETER, DuckDbTypes.create(ScalarType.STRING));
    }

    public ScalarFunction returning(Type type) {
        return set(CApi.SCALAR_FUNCTION_SET_RETURN_TYPE, DuckDbTypes.create(type));
    }

    /** The type of NULL fits any branch of a CASE. */
    public ScalarFunction returningNull() {
        return set(CApi.SCALAR_FUNCTION_SET_RETURN_TYPE, CApi.CREATE_LOGICAL_TYPE.pointer(NULL_TYPE_ID));
    }

    public ScalarFunction volatileIf(boolean isVolatile) {
        if (isVolatile) {
            CApi.SCALAR_FUNCTION_SET_VOLATILE.call(function);
        }
        return this;
    }

    private ScalarFunction set(CApi setter, ByteBuffer type) {
        setter.call(function, type);
        CApi.DESTROY_LOGICAL_TYPE.call(type);
        return this;
    }

    /** @param body sees NULL arguments too, and reports a failure through its call instead of throwing */
    public void register(DuckDBConnection connection, String name, Consumer<ScalarCall> body) {
        CApi.SCALAR_FUNCTION_SET_NAME.call(function, name.getBytes(StandardCharsets.UTF_8));
        CApi.SCALAR_FUNCTION_SET_SPECIAL_HANDLING.call(function);
        CApi.SCALAR_FUNCTION_SET_EXTRA_INFO.call(function, new ScalarCallback() {
            @Override
            public void execute(ByteBuffer info, ByteBuffer chunk, ByteBuffer output) {
                body.accept(new ScalarCall(info, chunk, output));
            }
        });
        CApi.SCALAR_FUNCTION_SET_FUNCTION.call(function);
        int status = CApi.REGISTER_SCALAR_FUNCTION.number(CApi.pointerOf(connection), function);
        CApi.DESTROY_SCALAR_FUNCTION.call(function);
        if (status != 0) {
            throw new IllegalStateException("The function " + name + " could not be registered");
        }
    }
}
