package dev.coppice.sql.function;

import org.jspecify.annotations.Nullable;

/**
 * A body computes a function in Java. It returns a value in the Java class of its result type (an Integer passes for a
 * Long), and throws a {@code CoppiceException} for a user's error.
 */
@FunctionalInterface
public interface Body {

    @Nullable
    Object apply(Arguments arguments);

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
