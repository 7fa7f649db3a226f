package org.duckdb;

import java.nio.ByteBuffer;

/**
 * Receives DuckDB's call for each chunk of a Java function's rows. The driver's native code accepts only its own
 * wrapper, which is private to this package and refuses most types. This one hands over the chunk as it is.
 */
public abstract class ScalarCallback extends DuckDBScalarFunctionWrapper {

    protected ScalarCallback() {
        super((input, output) -> {});
    }

    @Override
    public abstract void execute(ByteBuffer call, ByteBuffer chunk, ByteBuffer output);
}
