package dev.coppice.sql.function;

import dev.coppice.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A body that reads its first argument, a STRING, JSON or BYTES, as bytes. Where the others are constants, an engine makes
 * the reader once, and runs it over a batch's bytes where they lie.
 *
 * @param readerFor looks only at the arguments after the first
 */
public record BytesBody(Function<Arguments, Reader> readerFor) implements Body {

    /** The body of the first argument alone. It must not change the bytes, and may give text as a {@link TextSlice}. */
    public interface Reader extends Body {
        @Nullable
        Object read(byte[] bytes, int from, int to);

        @Override
        default @Nullable Object apply(Arguments arguments) {
            byte[] bytes = Vector.Binaries.bytesOf(arguments.value(0));
            return arguments.value(0) == null ? null : TextSlice.decoded(read(bytes, 0, bytes.length));
        }
    }

    /** A reader that always gives an INT64, which costs less to work out than to box. */
    public interface Hash extends Reader {
        long of(byte[] bytes, int from, int to);

        @Override
        default Object read(byte[] bytes, int from, int to) {
            return of(bytes, from, to);
        }
    }

    @Override
    public @Nullable Object apply(Arguments arguments) {
        return arguments.hasNull() ? null : readerFor.apply(arguments).apply(arguments);
    }
}
