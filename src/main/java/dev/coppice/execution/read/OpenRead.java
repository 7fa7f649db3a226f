package dev.coppice.execution.read;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.User;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A read session: one version of some rows, in a fixed order, for the user who asked for it. It never changes. */
public final class OpenRead {
    private static final int MAX_STREAMS = 1000;
    private static final long STREAM_ROWS = 100_000;
    private static final long STREAM_BYTES = 16 << 20;

    private final String id;
    private final User owner;
    private final ProjectId project;
    private final Instant expires;
    private final WireFormat format;
    private final ReadPlan plan;

    OpenRead(String id, User owner, ProjectId project, Instant expires, WireFormat format, ReadPlan plan) {
        this.id = id;
        this.owner = owner;
        this.project = project;
        this.expires = expires;
        this.format = format;
        this.plan = plan;
    }

    public String id() {
        return id;
    }

    public ProjectId project() {
        return project;
    }

    public Instant expires() {
        return expires;
    }

    public WireFormat format() {
        return format;
    }

    public List<Column> columns() {
        return plan.fields().stream().map(FieldSelection::column).toList();
    }

    /** Of the blocks that pruning has left, so the restriction may keep fewer. */
    public long rowsScanned() {
        return ReadBlock.rowsIn(plan.blocks());
    }

    public long bytesScanned() {
        return ReadBlock.bytesIn(plan.blocks());
    }

    /**
     * Streams of about as many rows each, and none if there are no rows. Ordered rows have one unless more are preferred, since
     * not every client knows when order matters.
     *
     * @param most 0 for no limit
     */
    public List<BlockRange> streams(int fewest, int most) {
        long worthwhile = plan.ordered() ? 1 : Math.max(rowsScanned() / STREAM_ROWS, bytesScanned() / STREAM_BYTES);
        long usual = Math.min(worthwhile, most > 0 ? most : Runtime.getRuntime().availableProcessors());
        int count = (int) Math.min(MAX_STREAMS, Math.max(Math.max(1, fewest), usual));
        List<BlockRange> streams = new ArrayList<>();
        BlockRange rest = new BlockRange(0, plan.blocks().size());
        long rowsLeft = rowsScanned();
        for (int left = Math.min(count, rest.size()); left > 0; left--) {
            BlockRange stream = head(new BlockRange(rest.from(), rest.to() - left + 1), rowsLeft / left);
            streams.add(stream);
            rowsLeft -= ReadBlock.rowsIn(blocks(stream));
            rest = new BlockRange(stream.to(), rest.to());
        }
        return streams;
    }

    /** The stream's two parts, or none if it is one block. */
    public List<BlockRange> split(BlockRange stream, double fraction) {
        if (!(fraction > 0 && fraction < 1)) {
            throw CoppiceException.invalid("A stream can be split only at a fraction between 0 and 1");
        }
        long rows = ReadBlock.rowsIn(blocks(stream));
        if (stream.size() == 1) {
            return List.of();
        }
        BlockRange primary = head(new BlockRange(stream.from(), stream.to() - 1), (long) (rows * fraction));
        return List.of(primary, new BlockRange(primary.to(), stream.to()));
    }

    /** The first block, and as many more as it takes to have so many rows. */
    private BlockRange head(BlockRange range, long rows) {
        int end = range.from();
        long taken = 0;
        do {
            taken += plan.blocks().get(end++).rows();
        } while (end < range.to() && taken < rows);
        return new BlockRange(range.from(), end);
    }

    List<ReadBlock> blocks(BlockRange stream) {
        if (stream.from() < 0
                || stream.size() < 1
                || stream.to() > plan.blocks().size()) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: The read session has no such stream");
        }
        return plan.blocks().subList(stream.from(), stream.to());
    }

    User owner() {
        return owner;
    }

    ReadPlan plan() {
        return plan;
    }
}
