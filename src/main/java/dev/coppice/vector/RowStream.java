package dev.coppice.vector;

import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A row stream is read once, a batch at a time. A batch stays valid after the next is read. */
public interface RowStream extends AutoCloseable {

    /** The next rows, or null after the last. */
    @Nullable
    Batch next();

    @Override
    default void close() {}

    static RowStream of(List<Batch> batches) {
        Iterator<Batch> rest = batches.iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }

    static RowStream of(List<Type> types, List<List<@Nullable Object>> rows) {
        return of(rows.isEmpty() ? List.of() : List.of(Batch.of(types, rows)));
    }

    /** One part after another, each opened when the one before it has ended. */
    static RowStream concat(List<Supplier<RowStream>> parts) {
        Iterator<Supplier<RowStream>> rest = parts.iterator();
        return new RowStream() {
            private RowStream current = () -> null;

            @Override
            public @Nullable Batch next() {
                Batch batch = current.next();
                while (batch == null && rest.hasNext()) {
                    close();
                    current = rest.next().get();
                    batch = current.next();
                }
                return batch;
            }

            @Override
            public void close() {
                RowStream ended = current;
                current = () -> null;
                ended.close();
            }
        };
    }

    /** These rows, a changed batch for each batch. */
    default RowStream map(UnaryOperator<Batch> change) {
        RowStream changed = () -> {
            Batch batch = next();
            return batch == null ? null : change.apply(batch);
        };
        return changed.onClose(this::close);
    }

    /** These rows, with something more to release when they are closed. */
    default RowStream onClose(Runnable release) {
        RowStream rows = this;
        return new RowStream() {
            @Override
            public @Nullable Batch next() {
                return rows.next();
            }

            @Override
            public void close() {
                try {
                    rows.close();
                } finally {
                    release.run();
                }
            }
        };
    }

    /** Reads all that is left into memory, and closes the stream. */
    default List<List<@Nullable Object>> toList() {
        try (RowStream rows = this) {
            List<List<@Nullable Object>> all = new ArrayList<>();
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                all.addAll(batch.rows());
            }
            return all;
        }
    }

    /** Reads to the end for the sake of the errors, and closes. */
    default void drain() {
        try (this) {
            Batch batch = next();
            while (batch != null) {
                batch = next();
            }
        }
    }
}
