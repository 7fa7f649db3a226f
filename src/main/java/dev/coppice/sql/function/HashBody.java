package dev.coppice.sql.function;

import dev.coppice.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A body that makes a number of one STRING or BYTES, so that an engine can hash a batch's bytes where they lie. */
public record HashBody(Hash hash) implements Body {

    @FunctionalInterface
    public interface Hash {
        long of(byte[] bytes, int offset, int length);
    }

    @Override
    public @Nullable Object apply(Arguments arguments) {
        byte[] bytes = Vector.Binaries.bytesOf(arguments.value(0));
        return arguments.hasNull() ? null : hash.of(bytes, 0, bytes.length);
    }
}
