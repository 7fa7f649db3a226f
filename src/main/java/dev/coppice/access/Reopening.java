package dev.coppice.access;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.User;
import java.util.List;

/**
 * A policy goes with the dataset, the table or the column that it protects. Rows that are kept for a user, and that it had
 * closed to them, must not open then.
 */
public final class Reopening {
    private Reopening() {}

    /** Whether a commit took such a policy along, as few do. */
    public static boolean isPossible(Snapshot before, Snapshot after) {
        return policyWent(before, after) || tagWent(before, after);
    }

    public static boolean opens(User user, List<Need> needs, Snapshot before, Snapshot after) {
        return !needs.stream().allMatch(new Access(user, before)::allows)
                && needs.stream().allMatch(new Access(user, after)::allows);
    }

    private static boolean policyWent(Snapshot before, Snapshot after) {
        return before.policies() != after.policies()
                && before.policies().keySet().stream()
                        .filter(id -> !id.isTemporary() && !before.policy(id).equals(after.policy(id)))
                        .anyMatch(id -> !after.exists(id)
                                || (id instanceof TableId table
                                        && !before.findTable(table).equals(after.findTable(table))));
    }

    private static boolean tagWent(Snapshot before, Snapshot after) {
        return SnapshotDiff.tablesBetween(before, after)
                .anyMatch(change -> change.before() != null
                        && (change.after() == null
                                || !change.before()
                                        .schema()
                                        .equals(change.after().schema()))
                        && !change.before().schema().tagged().isEmpty());
    }
}
