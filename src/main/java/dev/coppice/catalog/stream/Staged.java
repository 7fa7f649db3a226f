package dev.coppice.catalog.stream;

import com.google.common.collect.Lists;
import dev.coppice.catalog.version.Log;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Optional;

/**
 * The rows that a pending or a buffered stream has taken, and that its table lacks so far. They are in plain files, in
 * the order of their offsets.
 *
 * @param first the offset of the first such row, which may be inside the oldest file
 * @param files each by the offset of its first row
 * @param schema that of the newest file; the older ones suit it
 */
public record Staged(long first, Log<DataFile> files, Schema schema) {
    public static Staged none(long first) {
        return new Staged(first, Log.empty(), Schema.EMPTY);
    }

    /** @param end the offset after their last row */
    public Staged adding(List<DataFile> added, long end, Schema written) {
        Log<DataFile> all = files;
        long offset = end;
        for (DataFile file : Lists.reverse(added)) {
            offset -= file.rows();
            all = all.with(offset, file);
        }
        return new Staged(first, all, written);
    }

    Staged from(long offset) {
        Log<DataFile> rest = files;
        for (Optional<Log.Entry<DataFile>> oldest = rest.oldest();
                oldest.filter(file -> file.number() + file.value().rows() <= offset)
                        .isPresent();
                oldest = rest.oldest()) {
            rest = rest.without(oldest.get().number());
        }
        return new Staged(offset, rest, schema);
    }

    /** How many of the oldest file's rows are in the table already. */
    public long skipped() {
        return files.oldest().map(oldest -> first - oldest.number()).orElse(0L);
    }

    /** The files that begin before this offset, oldest first. */
    public List<DataFile> before(long offset) {
        return files.oldestFirst()
                .takeWhile(file -> file.number() < offset)
                .map(Log.Entry::value)
                .toList();
    }
}
