package dev.coppice.catalog.commit;

import com.google.common.collect.Sets;
import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.TableVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Brings back an earlier version, a deleted table or a deleted dataset. Who may do so is the caller's concern. */
public record Recovery(Draft draft) {

    /** Makes the table's next version what it was at that moment. It keeps today's grants and restrictions. */
    public void restore(TableId id, Instant moment) {
        Table present = draft.snapshot().table(id);
        TableVersion version = draft.snapshot().timeline(id, draft.now()).at(moment);
        Table old = version.table();
        // Column ids are a key's own, and a new key turns away the writers that know other ones.
        boolean same = old.key().equals(present.key());
        Table restored = new Table(
                id,
                same ? old.key() : UUID.randomUUID(),
                present.version(),
                present.created(),
                present.modified(),
                old.definition(),
                same ? new Schema(old.schema().columns(), present.schema().lastId()) : old.schema(),
                old.layout(),
                optionsOf(old, present),
                old.files());
        draft.change(
                present,
                restored,
                Revision.Kind.RESTORE,
                RowChanges.ofFiles(
                        SnapshotDiff.onlyIn(present.files(), old.files()),
                        SnapshotDiff.onlyIn(old.files(), present.files())));
        Set<String> tagged = old.schema().tagged().stream().map(Names::fold).collect(Collectors.toSet());
        Set<String> restricted = Sets.difference(version.restrictedColumns(), tagged).stream()
                .filter(name -> old.schema().column(name).isPresent())
                .collect(Collectors.toSet());
        draft.updatePolicy(
                id, policy -> policy.withRestrictedColumns(Sets.union(policy.restrictedColumns(), restricted)));
        keepValidKeys(id);
    }

    /** An old expiration must not delete the table, nor a mistaken one the partitions that come back. */
    private static TableOptions optionsOf(Table old, Table present) {
        Duration then = old.options().partitionExpiration();
        Duration now = present.options().partitionExpiration();
        boolean comparable = then != null && present.layout().partitioning() instanceof Partitioning.ByTime;
        return old.options()
                .withExpiration(present.options().expiration())
                .withPartitionExpiration(comparable && (now == null || now.compareTo(then) > 0) ? now : then);
    }

    /**
     * Call it once a copy is created. That of an earlier version loses an inherited partition expiration which would drop
     * its partitions again at once.
     *
     * @param asked the copy before it took its dataset's defaults
     */
    public void keepExpiredPartitions(List<Table> originals, Table asked) {
        if (originals.stream().noneMatch(Table::isPast)) {
            return;
        }
        Duration given = asked.options().partitionExpiration();
        Table copy = draft.snapshot().table(asked.id());
        if ((given == null || given.equals(originals.get(0).options().partitionExpiration()))
                && !Expiry.expired(copy, draft.now()).isEmpty()) {
            draft.apply(new UpdateMetadata(copy, copy.withOptions(copy.options().withPartitionExpiration(null))));
        }
    }

    /** Puts a deleted table back in its dataset, under this name, with its history and its own grants. */
    public void undelete(Deletion deletion, TableId name) {
        if (!draft.snapshot().hasDatasetOf(deletion)) {
            throw CoppiceException.invalid(
                    "The dataset of " + deletion.resource().describe() + " has been deleted. Restore that first.");
        }
        deletion.timelines(draft.now()).forEach(timeline -> putBack(deletion, timeline, name));
        keepValidKeys(name);
        forget(deletion);
    }

    /** Puts a deleted dataset back, with all that was in it and all their grants. */
    public void undelete(Deletion deletion) {
        DatasetContents contents = deletion.contents();
        DatasetId id = contents.dataset().id();
        draft.checkAbsent(id);
        draft.rewrite(snapshot -> snapshot.withContents(
                id, DatasetContents.empty(contents.dataset().stamped(draft.now()))));
        contents.routines().values().forEach(draft::putRoutine);
        List<Timeline> tables = deletion.timelines(draft.now()).toList();
        tables.forEach(timeline -> putBack(deletion, timeline, timeline.id()));
        deletion.policies().forEach((resource, policy) -> draft.updatePolicy(resource, none -> policy));
        tables.forEach(timeline -> keepValidKeys(timeline.id()));
        forget(deletion);
    }

    private void putBack(Deletion deletion, Timeline timeline, TableId name) {
        Table table = timeline.latest().table().withId(name);
        Instant expiration = table.options().expiration();
        if (expiration != null && !expiration.isAfter(draft.now())) {
            table = table.withOptions(table.options().withExpiration(null));
        }
        draft.revive(table, timeline.history());
        draft.updatePolicy(name, none -> deletion.policies().getOrDefault(timeline.id(), Policy.NONE));
    }

    /** The tables that its foreign keys reference may have changed meanwhile. */
    private void keepValidKeys(TableId id) {
        Table table = draft.snapshot().table(id);
        TableOptions options = table.options().withKeys(KeyConstraints.stillValid(table, draft.snapshot()::findTable));
        if (!options.equals(table.options())) {
            draft.apply(new UpdateMetadata(table, table.withOptions(options)));
        }
    }

    private void forget(Deletion deletion) {
        new Erasure(draft).deletions(each -> each.id().equals(deletion.id()));
    }
}
