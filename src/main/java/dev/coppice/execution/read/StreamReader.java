package dev.coppice.execution.read;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.metadata.Column;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowRange;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads a stream a piece at a time. The engine runs each piece to its end, so a slow client holds nothing of the engine's:
 * only room for the piece that it has yet to take. Not thread-safe.
 */
public final class StreamReader implements AutoCloseable {
    /** Avro's text can take three times as much, which is still less than the 4 MB that a client takes by default. */
    private static final long PARCEL_BYTES = 1 << 20;

    /** A piece of this size is a whole file, which the engine reads in place. */
    private static final long LARGE_BYTES = 40 << 20;

    private static final long LARGE_ROWS = 1 << 17;
    private static final int MOST_FILES = 256;

    /** Once slow clients have filled the first, the others go on with one parcel's worth at a time. */
    private static final FairShare LARGE_PIECES =
            new FairShare(Runtime.getRuntime().maxMemory() / 5);

    private static final FairShare SMALL_PIECES =
            new FairShare(Runtime.getRuntime().maxMemory() / 5);

    private final StoredRows stored;
    private final String user;
    private final ReadPlan plan;
    private final List<ReadBlock> blocks;
    private final Runnable checkSession;
    private final double totalRows;
    private final long leastRowBytes;
    private HeapShare.Room room = HeapShare.Room.NONE;
    private int next;
    private long rowsScanned;
    private long toSkip;

    /**
     * The rows of one message.
     *
     * @param before the part of the stream that had been scanned before them, from 0 to 1
     */
    public record Parcel(List<RowRange> rows, double before, double after) {}

    StreamReader(StoredRows stored, OpenRead session, BlockRange stream, long offset, Runnable checkSession) {
        if (offset < 0) {
            throw CoppiceException.invalid("A stream's offset cannot be negative");
        }
        this.stored = stored;
        this.user = session.owner().name();
        this.plan = session.plan();
        this.blocks = session.blocks(stream);
        this.checkSession = checkSession;
        this.totalRows = ReadBlock.rowsIn(blocks);
        this.leastRowBytes = (long) Long.BYTES * count(session.columns());
        this.toSkip = offset;
    }

    private static int count(List<Column> columns) {
        return columns.stream().mapToInt(column -> 1 + count(column.fields())).sum();
    }

    /**
     * Gives out the next piece's rows, which may be none. Call it when the client has taken those before.
     *
     * @return whether there is another piece
     */
    public boolean advance(Progress progress, Consumer<Parcel> out) {
        close();
        checkSession.run();
        // Only a run can count the rows that pass in any other block.
        while (next < blocks.size()
                && blocks.get(next).allPass()
                && blocks.get(next).rows() <= toSkip) {
            toSkip -= blocks.get(next).rows();
            rowsScanned += blocks.get(next++).rows();
        }
        try {
            if (next < blocks.size()) {
                read(takePiece(), progress, out);
            }
        } catch (RuntimeException e) {
            // Its files may have gone meanwhile.
            checkSession.run();
            throw e;
        }
        if (next == blocks.size() && toSkip > 0) {
            // By this error a reader learns that it has passed the place where it split the stream.
            throw new CoppiceException(Reason.CONDITION_NOT_MET, "The offset is past the end of the stream");
        }
        return next < blocks.size();
    }

    private List<ReadBlock> takePiece() {
        return withRoom(piece(LARGE_BYTES), LARGE_PIECES)
                .or(() -> withRoom(piece(PARCEL_BYTES), SMALL_PIECES))
                .orElseThrow(() -> new CoppiceException(
                        Reason.RATE_LIMIT_EXCEEDED,
                        "Exceeded rate limits: too many streams are waiting for their readers. Try again."));
    }

    private Optional<List<ReadBlock>> withRoom(List<ReadBlock> piece, FairShare share) {
        return share.takeIfFree(user, piece.stream().mapToLong(this::sizeOf).sum())
                .map(taken -> {
                    room = taken;
                    return piece;
                });
    }

    /** A NULL has no logical size, but takes its place in a message. */
    private long sizeOf(ReadBlock block) {
        return block.bytes() + block.rows() * leastRowBytes;
    }

    /** At least one block. It starts on no further file that has too many rows to finish. */
    private List<ReadBlock> piece(long mostBytes) {
        ReadBlock last = blocks.get(next);
        long bytes = sizeOf(last);
        long rows = last.rows();
        int files = 1;
        int end = next + 1;
        for (; end < blocks.size(); end++) {
            ReadBlock block = blocks.get(end);
            bytes += sizeOf(block);
            if (bytes > mostBytes || !(block.follows(last) || (++files <= MOST_FILES && mayJoin(last, block, rows)))) {
                break;
            }
            rows += block.rows();
            last = block;
        }
        return blocks.subList(next, end);
    }

    private boolean mayJoin(ReadBlock last, ReadBlock ofNextFile, long rows) {
        return rows + ofNextFile.file().rows() <= LARGE_ROWS && stored.areAlike(last.file(), ofNextFile.file());
    }

    private void read(List<ReadBlock> piece, Progress progress, Consumer<Parcel> out) {
        long end = rowsScanned + ReadBlock.rowsIn(piece);
        List<RowRange> parcel = new ArrayList<>();
        long bytes = 0;
        try (RowStream rows = stored.select(plan.query(), ReadBlock.byFile(piece), progress)) {
            for (Batch whole = rows.next(); whole != null; whole = rows.next()) {
                int from = (int) Math.min(toSkip, whole.size());
                toSkip -= from;
                rowsScanned += from;
                for (RowRange range :
                        cut(new RowRange(FieldSelection.trim(whole, plan.fields()), from, whole.size()))) {
                    if (!parcel.isEmpty() && bytes + range.bytes() > PARCEL_BYTES) {
                        send(parcel, rowsScanned + RowRange.rowsIn(parcel), out);
                        parcel = new ArrayList<>();
                        bytes = 0;
                    }
                    parcel.add(range);
                    bytes += range.bytes();
                }
            }
        }
        if (!parcel.isEmpty()) {
            send(parcel, end, out);
        }
        rowsScanned = end;
        next += piece.size();
    }

    /** Into parts that each fit a parcel, or are one row. */
    private static List<RowRange> cut(RowRange range) {
        if (range.size() <= 1 || range.bytes() <= PARCEL_BYTES) {
            return range.size() == 0 ? List.of() : List.of(range);
        }
        int middle = range.from() + range.size() / 2;
        return Stream.of(
                        new RowRange(range.batch(), range.from(), middle),
                        new RowRange(range.batch(), middle, range.to()))
                .flatMap(half -> cut(half).stream())
                .toList();
    }

    private void send(List<RowRange> rows, long scannedAfter, Consumer<Parcel> out) {
        out.accept(new Parcel(rows, rowsScanned / totalRows, scannedAfter / totalRows));
        rowsScanned = scannedAfter;
    }

    /** Frees the latest piece's room. */
    @Override
    public void close() {
        room.close();
        room = HeapShare.Room.NONE;
    }
}
