package dev.coppice.sql.function;

import dev.coppice.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * A body computes a function in Java. It returns a value in the Java class of its result type (an Integer passes for a
 * Long), and throws a {@code CoppiceException} for a user's error.
 */
@FunctionalInterface
public interface Body {

    @Nullable
    Object apply(Arguments arguments);

    /** Makes a number of one STRING or BYTES, which an engine need not copy out of its batch first. */
    @FunctionalInterface
    interface Hash extends Body {
        long of(byte[] bytes, int offset, int length);

        @Override
        default @Nullable Object apply(Arguments arguments) {
            byte[] bytes = Vector.Binaries.bytesOf(arguments.value(0));
            return arguments.hasNull() ? null : of(bytes, 0, bytes.length);
        }
    }

    @FunctionalInterface
    interface Of1<A> {
        @Nullable
        Object apply(A first);
    }

    @FunctionalInterface
    interface Of2<A, B> {
        @Nullable
        Object apply(A first, B second);
    }

    @FunctionalInterface
    interface Of3<A, B, C> {
        @Nullable
        Object apply(A first, B second, C third);
    }

    @FunctionalInterface
    interface Of4<A, B, C, D> {
        @Nullable
        Object apply(A first, B second, C third, D fourth);
    }
}
