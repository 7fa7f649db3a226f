package dev.coppice.catalog.stream;

import static dev.coppice.catalog.stream.StreamException.Kind.INVALID_STREAM_STATE;
import static dev.coppice.catalog.stream.StreamException.Kind.INVALID_STREAM_TYPE;
import static dev.coppice.catalog.stream.StreamException.Kind.OFFSET_ALREADY_EXISTS;
import static dev.coppice.catalog.stream.StreamException.Kind.OFFSET_OUT_OF_RANGE;
import static dev.coppice.catalog.stream.StreamException.Kind.STREAM_ALREADY_COMMITTED;
import static dev.coppice.catalog.stream.StreamException.Kind.STREAM_FINALIZED;

import dev.coppice.common.id.StreamId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stream of the Storage Write API. It changes in the same commit as its table, so its offsets count each row exactly
 * once, whatever kills the server. Each step gives the next state, or throws a {@link StreamException}.
 *
 * @param used when it last changed
 * @param rows the offset of the next row
 * @param ended when it was finalized
 * @param committed when a pending stream's rows joined its table
 */
public record WriteStream(
        Origin origin,
        Instant used,
        long rows,
        Staged staged,
        @Nullable Instant ended,
        @Nullable Instant committed) {

    /** The constants' names are stored. */
    public enum Kind {
        COMMITTED(3),
        PENDING(3),
        BUFFERED(7);

        private final Duration longestIdle;

        Kind(int idleDays) {
            this.longestIdle = Duration.ofDays(idleDays);
        }
    }

    /**
     * What never changes.
     *
     * @param key its files' rows in the database have this, as a table's have the table's
     * @param table that table's key
     */
    public record Origin(StreamId id, UUID key, UUID table, Kind kind, Instant created) {}

    static WriteStream of(Origin origin) {
        return new WriteStream(origin, origin.created, 0, Staged.none(0), null, null);
    }

    public StreamId id() {
        return origin.id;
    }

    public Kind kind() {
        return origin.kind;
    }

    /** Counts rows in. Unless the stream is a committed one, they are then to be {@linkplain #staging staged}. */
    public WriteStream appending(@Nullable Long offset, long count, Instant now) {
        if (ended != null) {
            throw refusal(STREAM_FINALIZED, "Stream has been finalized and cannot be appended.");
        }
        // Google's clients read the offsets out of these words.
        if (offset != null && offset != rows) {
            String offsets = " stream, expected offset " + rows + ", received " + offset;
            throw offset < rows
                    ? refusal(OFFSET_ALREADY_EXISTS, "The offset is within" + offsets)
                    : refusal(OFFSET_OUT_OF_RANGE, "The offset is beyond" + offsets);
        }
        return new WriteStream(origin, now, rows + count, staged, null, null);
    }

    /** @param files of the rows that were counted in last, in order and in this schema */
    public WriteStream staging(List<DataFile> files, Schema schema) {
        checkFits(schema);
        return new WriteStream(origin, used, rows, staged.adding(files, rows, schema), ended, committed);
    }

    /** Throws if the staged rows would lose a value in a table of this schema, or lack one. */
    public void checkFits(Schema schema) {
        if (!staged.files().isEmpty() && !staged.schema().suits(schema)) {
            throw refusal(
                    INVALID_STREAM_STATE,
                    "The table has dropped a column, or come to require one, since the stream took its rows.");
        }
    }

    public WriteStream finalized(Instant now) {
        return ended != null ? this : new WriteStream(origin, now, rows, staged, now, null);
    }

    /** @param last the offset of the last row that is to join the table */
    public WriteStream flushed(long last, Instant now) {
        if (kind() != Kind.BUFFERED) {
            throw refusal(
                    INVALID_STREAM_TYPE, "Only a BUFFERED stream can be flushed, and this one is " + kind() + ".");
        }
        if (last < 0 || last >= rows) {
            throw refusal(
                    OFFSET_OUT_OF_RANGE,
                    "The offset to flush is beyond stream, expected offset " + (rows - 1) + ", received " + last);
        }
        if (last < staged.first()) {
            throw refusal(
                    OFFSET_ALREADY_EXISTS,
                    "The offset has been flushed already, expected offset " + staged.first() + ", received " + last);
        }
        return new WriteStream(origin, now, rows, staged.from(last + 1), ended, null);
    }

    public WriteStream committed(Instant now) {
        if (kind() != Kind.PENDING) {
            throw refusal(
                    INVALID_STREAM_TYPE, "Only a PENDING stream can be committed, and this one is " + kind() + ".");
        }
        if (committed != null) {
            throw refusal(STREAM_ALREADY_COMMITTED, "Stream is already committed.");
        }
        if (ended == null) {
            throw refusal(INVALID_STREAM_STATE, "Stream is not finalized, so it cannot be committed.");
        }
        return new WriteStream(origin, now, rows, Staged.none(rows), ended, now);
    }

    /** As after most appends. */
    public boolean differsOnlyInRows(WriteStream later) {
        Staged grown = new Staged(staged.first(), later.staged.files(), staged.schema());
        return later.equals(new WriteStream(origin, later.used, later.rows, grown, ended, committed));
    }

    /** Whether nothing more can come of it. */
    boolean isSpent() {
        return committed != null
                || (ended != null && kind() != Kind.PENDING && staged.files().isEmpty());
    }

    boolean isExpired(Instant now) {
        return used.plus(kind().longestIdle).isBefore(now);
    }

    private StreamException refusal(StreamException.Kind kind, String text) {
        return new StreamException(kind, id(), text);
    }
}
