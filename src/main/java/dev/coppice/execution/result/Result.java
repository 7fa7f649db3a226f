package dev.coppice.execution.result;

import com.google.common.primitives.Longs;
import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.storage.Storage;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a query's rows so that they can be paged without running it again: in memory if they are few, else on disk. */
public final class Result {
    private final TableId id;
    private final User owner;
    private final Schema schema;
    private final long rowCount;
    private final boolean ordered;
    private final List<Need> needs;
    private final StoredRows stored;
    private final Instant expires;
    private volatile Rows rows;
    private boolean deleted;

    sealed interface Rows {}

    record InMemory(List<Batch> batches) implements Rows {}

    record OnDisk(ScratchTable file) implements Rows {}

    Result(
            TableId id,
            User owner,
            Schema schema,
            boolean ordered,
            List<Need> needs,
            Rows rows,
            StoredRows stored,
            Instant expires) {
        this.id = id;
        this.owner = owner;
        this.schema = schema;
        this.ordered = ordered;
        this.needs = needs;
        this.rows = rows;
        this.stored = stored;
        this.expires = expires;
        this.rowCount = rows instanceof InMemory memory
                ? memory.batches.stream().mapToLong(Batch::size).sum()
                : ((OnDisk) rows).file.table().files().rows();
    }

    /** The name of its anonymous table. */
    public TableId id() {
        return id;
    }

    public Schema schema() {
        return schema;
    }

    public long rowCount() {
        return rowCount;
    }

    /** False if its query left the order to chance. */
    public boolean isOrdered() {
        return ordered;
    }

    public RowStream read() {
        return read(0, rowCount);
    }

    public RowStream read(long offset, long limit) {
        Rows now = rows;
        if (now instanceof OnDisk disk) {
            return stored.read(disk.file.table(), schema.columns(), offset, limit);
        }
        List<Batch> batches = ((InMemory) now).batches;
        List<Batch> page = new ArrayList<>();
        long start = 0;
        for (Batch batch : batches) {
            int from = (int) Longs.constrainToRange(offset - start, 0, batch.size());
            int to = (int) Longs.constrainToRange(offset - start + Math.min(limit, rowCount), 0, batch.size());
            if (to - from == batch.size()) {
                page.add(batch);
            } else if (from < to) {
                page.add(Batch.of(
                        schema.types(),
                        IntStream.range(from, to).mapToObj(batch::row).toList()));
            }
            start += batch.size();
        }
        return RowStream.of(page);
    }

    /** For a plan to scan. */
    public Table asTable() {
        return rows instanceof OnDisk disk
                ? disk.file.table().withId(id)
                : Table.of(id, Definition.Computed.of(schema, this::read), schema);
    }

    /** Only its owner may read it, and only while they may still read all that its query read. */
    void checkReadable(Access access) {
        if (!access.user().is(owner)) {
            throw new CoppiceException(
                    Reason.ACCESS_DENIED,
                    "Access Denied: " + id.describe()
                            + ": User does not have permission to access results of another user's job.");
        }
        needs.forEach(need -> need.check(access));
    }

    boolean isReadableIn(Snapshot snapshot) {
        return needs.stream().allMatch(new Access(owner, snapshot)::allows);
    }

    public Instant expires() {
        return expires;
    }

    boolean isAlive(Instant now) {
        return now.isBefore(expires);
    }

    User owner() {
        return owner;
    }

    public List<Need> needs() {
        return needs;
    }

    long bytesOnDisk() {
        return rows instanceof OnDisk disk ? disk.file.table().files().physicalBytes() : 0;
    }

    synchronized void moveToDisk(Storage storage) {
        if (rows instanceof InMemory && !deleted) {
            rows = new OnDisk(ScratchTable.write(storage, schema, read(), new Progress()));
        }
    }

    synchronized void delete() {
        deleted = true;
        if (rows instanceof OnDisk disk) {
            disk.file.close();
        }
    }
}
