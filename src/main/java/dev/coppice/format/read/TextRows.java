package dev.coppice.format.read;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Threads;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a text file's rows in order. The caller's thread cuts the file into chunks, and other threads read their
 * values.
 */
public final class TextRows<R> implements RowStream {
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
    private static final int CHUNKS_AHEAD = 2 + 2 * THREADS;
    private static final Executor PARSERS = Threads.pool("parse", THREADS);

    private final SourceFile file;
    private final TextRecords<R> records;
    private final Parser<R> parser;
    private final List<Type> types;
    private final List<Integer> wanted;
    private final ReadAttempt reading;
    private final Queue<CompletableFuture<Parsed>> ahead = new ArrayDeque<>();
    private int mostAhead = CHUNKS_AHEAD;
    private boolean exhausted;
    private long rowsRead;

    /** @param place among the rows of its chunk, from 1 */
    private record Rejection(int place, BadRow row) {}

    /** Threads share it. */
    public interface Parser<R> {
        /** Sets this row of every column, or throws a {@link BadRow}. */
        void parse(R record, VectorBuilder[] columns, int row);
    }

    public TextRows(
            SourceFile file,
            TextRecords<R> records,
            Parser<R> parser,
            List<Type> types,
            List<Integer> wanted,
            ReadAttempt reading) {
        this.file = file;
        this.records = records;
        this.parser = parser;
        this.types = types;
        this.wanted = wanted;
        this.reading = reading;
    }

    @Override
    public @Nullable Batch next() {
        for (cutAhead(); !ahead.isEmpty(); cutAhead()) {
            Parsed chunk = Threads.join(ahead.remove());
            chunk.rejections.forEach(rejection -> reading.reject(file, rejection.row, rowsRead + rejection.place));
            rowsRead += chunk.rows + chunk.rejections.size();
            if (chunk.rows > 0) {
                return chunk.batch();
            }
        }
        records.finish();
        return null;
    }

    private void cutAhead() {
        while (!exhausted && ahead.size() < mostAhead) {
            reading.progress().check();
            TextRecords.Chunk<R> chunk = records.nextChunk();
            exhausted = chunk == null;
            if (chunk != null) {
                // A row that fills a chunk by itself may be many times a chunk's usual size.
                mostAhead = chunk.mostRows() == 1 ? 1 : mostAhead;
                ahead.add(CompletableFuture.supplyAsync(() -> new Parsed(chunk), PARSERS));
            }
        }
    }

    private final class Parsed {
        private final VectorBuilder[] columns;
        private final List<Rejection> rejections = new ArrayList<>();
        private int rows;

        Parsed(TextRecords.Chunk<R> chunk) {
            this.columns = types.stream()
                    .map(type -> new VectorBuilder(type, chunk.mostRows()))
                    .toArray(VectorBuilder[]::new);
            chunk.split().accept(this::add);
        }

        private void add(R record) {
            try {
                parser.parse(record, columns, rows);
                rows++;
            } catch (BadRow bad) {
                rejections.add(new Rejection(rows + rejections.size() + 1, bad));
                Stream.of(columns).forEach(column -> column.drop(rows));
            }
        }

        Batch batch() {
            return new Batch(
                    rows,
                    wanted.stream().map(place -> columns[place].build(rows)).toList());
        }
    }

    @Override
    public void close() {
        ahead.forEach(task -> task.cancel(false));
        records.close();
    }
}
