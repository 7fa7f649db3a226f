package dev.coppice.transfer.read;

import com.google.common.collect.Lists;
import dev.coppice.model.Batch;
import dev.coppice.model.RowStream;
import dev.coppice.model.Type;
import dev.coppice.model.Vector;
import dev.coppice.transfer.SourceFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A text file's rows, in order. The caller's thread splits the file into chunks, and other threads read their values. */
final class TextRows<R extends TextRecords.Record> implements RowStream {
    private static final int CHUNK_ROWS = 1024;
    private static final int CHUNK_SIZE = 1 << 20;
    private static final int CHUNKS_AHEAD = Math.min(8, 2 * Runtime.getRuntime().availableProcessors());

    private final SourceFile file;
    private final TextRecords<R> records;
    private final Function<R, @Nullable Object[]> parser;
    private final List<Type> types;
    private final List<Integer> wanted;
    private final Reading reading;
    private final Queue<ForkJoinTask<Chunk>> ahead = new ArrayDeque<>();
    private boolean exhausted;
    private long rowsRead;

    /** @param place among the rows of its chunk, from 1 */
    private record Rejection(int place, BadRow row) {}

    private record Chunk(Batch batch, List<Rejection> rejections) {}

    /** @param parser gives a row's value for each of the types, or throws a {@link BadRow}; threads share it */
    TextRows(
            SourceFile file,
            TextRecords<R> records,
            Function<R, @Nullable Object[]> parser,
            List<Type> types,
            List<Integer> wanted,
            Reading reading) {
        this.file = file;
        this.records = records;
        this.parser = parser;
        this.types = types;
        this.wanted = wanted;
        this.reading = reading;
    }

    @Override
    public @Nullable Batch next() {
        for (splitAhead(); !ahead.isEmpty(); splitAhead()) {
            Chunk chunk = ahead.remove().join();
            chunk.rejections.forEach(rejection -> reading.reject(file, rejection.row, rowsRead + rejection.place));
            rowsRead += chunk.batch.size() + chunk.rejections.size();
            if (chunk.batch.size() > 0) {
                return chunk.batch;
            }
        }
        return null;
    }

    private void splitAhead() {
        while (!exhausted && ahead.size() < CHUNKS_AHEAD) {
            reading.progress().check();
            List<R> chunk = new ArrayList<>();
            for (long size = 0; !exhausted && chunk.size() < CHUNK_ROWS && size < CHUNK_SIZE; ) {
                R record = records.next();
                exhausted = record == null;
                if (record != null) {
                    chunk.add(record);
                    size += record.characters() + types.size();
                }
            }
            ahead.add(ForkJoinTask.adapt(() -> parse(chunk)).fork());
        }
    }

    private Chunk parse(List<R> chunk) {
        List<@Nullable Object[]> rows = new ArrayList<>(chunk.size());
        List<Rejection> rejections = new ArrayList<>();
        for (R record : chunk) {
            try {
                rows.add(parser.apply(record));
            } catch (BadRow bad) {
                rejections.add(new Rejection(rows.size() + rejections.size() + 1, bad));
            }
        }
        List<Vector> columns = wanted.stream()
                .map(place -> Vector.of(types.get(place), Lists.transform(rows, row -> row[place])))
                .toList();
        return new Chunk(new Batch(rows.size(), columns), rejections);
    }

    @Override
    public void close() {
        ahead.forEach(task -> task.cancel(false));
        records.close();
    }
}
