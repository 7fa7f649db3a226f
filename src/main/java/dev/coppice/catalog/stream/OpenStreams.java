package dev.coppice.catalog.stream;

import com.google.common.primitives.Longs;
import dev.coppice.catalog.version.Log;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The write streams of a snapshot. A stream's name begins with its number in the log, and goes on with its key. */
public record OpenStreams(Log<WriteStream> log, int count) {
    public static final OpenStreams NONE = new OpenStreams(Log.empty(), 0);

    private static final int MAX_STREAMS = 100_000;

    public Optional<WriteStream> find(StreamId id) {
        return Optional.ofNullable(Longs.tryParse(id.name().split("_", 2)[0]))
                .flatMap(log::find)
                .filter(stream -> stream.id().equals(id));
    }

    public Stream<WriteStream> all() {
        return log.oldestFirst().map(Log.Entry::value);
    }

    public Stream<DataFile> stagedFiles() {
        return all().flatMap(stream -> stream.staged().files().oldestFirst()).map(Log.Entry::value);
    }

    /** The stream that would come next. */
    public WriteStream fresh(TableId table, UUID tableKey, WriteStream.Kind kind, Instant now) {
        UUID key = UUID.randomUUID();
        StreamId id = new StreamId(table, log.next() + "_" + key.toString().replace("-", ""));
        return WriteStream.of(new WriteStream.Origin(id, key, tableKey, kind, now));
    }

    /** Adds the stream, or puts it in the place of its earlier state. */
    public OpenStreams with(WriteStream stream) {
        long number = Long.parseLong(stream.id().name().split("_", 2)[0]);
        return new OpenStreams(log.with(number, stream), log.find(number).isPresent() ? count : count + 1);
    }

    /** With room for one more, for which spent streams give way. */
    public OpenStreams withRoom() {
        OpenStreams rest = count < MAX_STREAMS ? this : without(WriteStream::isSpent);
        if (rest.count >= MAX_STREAMS) {
            throw new CoppiceException(
                    Reason.QUOTA_EXCEEDED,
                    "Quota exceeded: The server has " + MAX_STREAMS + " open write streams. Finalize and commit"
                            + " those that are done, or use a table's default stream.");
        }
        return rest;
    }

    /** Without those that have been idle too long, and those whose tables have gone. */
    public OpenStreams swept(Instant now, Predicate<WriteStream> hasTable) {
        return without(stream -> stream.isExpired(now) || !hasTable.test(stream));
    }

    private OpenStreams without(Predicate<WriteStream> which) {
        List<Log.Entry<WriteStream>> gone =
                log.oldestFirst().filter(entry -> which.test(entry.value())).toList();
        Log<WriteStream> rest = log;
        for (Log.Entry<WriteStream> entry : gone) {
            rest = rest.without(entry.number());
        }
        return gone.isEmpty() ? this : new OpenStreams(rest, count - gone.size());
    }
}
