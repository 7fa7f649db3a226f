package dev.coppice.execution.result;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect;
import dev.coppice.history.JobRecord;
import dev.coppice.metadata.Table;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a query gave. Its destination may have had others before, and may have changed since, so only
 * what is known to be the job's own is taken from there.
 *
 * @param written the destination with only the job's files, which only a recent job still knows
 */
public record JobRows(JobRecord job, @Nullable Table written) {

    /** The table that has them. */
    public TableId table() {
        TableId table = job.result();
        if (table == null) {
            throw CoppiceException.invalid("This job has no rows.");
        }
        return table;
    }

    void checkDestinationExists(Snapshot snapshot) {
        if (!snapshot.exists(table())) {
            throw gone("no longer exists");
        }
    }

    /** The destination as it is now, with the job's rows alone. */
    Table within(Table current) {
        if (written != null
                && written.key().equals(current.key())
                && written.schema().columns().equals(current.schema().columns())
                && Set.copyOf(current.files().list())
                        .containsAll(written.files().list())) {
            return current.withFiles(written.files());
        }
        Instant ended = job.ended();
        if (ended == null || current.modified().isAfter(ended)) {
            throw gone("has changed since");
        }
        // Expiry takes rows unmarked, so other rows could make up the job's count.
        if (current.options().partitionExpiration() != null) {
            throw gone("may have lost some to its partition expiration");
        }
        Effect effect = job.report().effect();
        if (effect == null || !Long.valueOf(current.files().rows()).equals(effect.rows())) {
            throw gone("may hold other rows too");
        }
        return current;
    }

    private CoppiceException gone(String cause) {
        return new CoppiceException(
                Reason.NOT_FOUND,
                "This job's own rows are no longer at hand. They went into the table " + table().table() + ", which "
                        + cause + ".");
    }
}
