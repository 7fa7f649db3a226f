package dev.coppice.format.read;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts a text file into chunks of rows, and gives them one at a time. */
public interface TextRecords<R> extends AutoCloseable {

    /**
     * Rows that are not yet split apart.
     *
     * @param split does that, once, on any thread; it may overwrite a row once its action is done with the next
     */
    record Chunk<R>(int mostRows, Consumer<Consumer<R>> split) {}

    /** Null after the last. */
    @Nullable
    Chunk<R> nextChunk();

    /** Hears that every chunk has been split. */
    default void finish() {}

    @Override
    void close();
}
