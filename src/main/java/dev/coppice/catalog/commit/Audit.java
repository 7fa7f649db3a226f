package dev.coppice.catalog.commit;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Words what a change destroyed, and what it did to who may do what. It looks only at the catalog before and after, so
 * every way of making a change is listed alike.
 */
final class Audit {
    private final Snapshot before;
    private final Snapshot after;
    private final @Nullable User actor;
    private final Instant now;
    private final List<String> actions = new ArrayList<>();
    private final Set<ResourceId> newNames = new HashSet<>();

    private Audit(Snapshot before, Snapshot after, @Nullable User actor, Instant now) {
        this.before = before;
        this.after = after;
        this.actor = actor;
        this.now = now;
    }

    /** @param actor null for the server's own work */
    static List<String> of(Snapshot before, Snapshot after, @Nullable User actor, Instant now) {
        return before == after ? List.of() : new Audit(before, after, actor, now).list();
    }

    private List<String> list() {
        SnapshotDiff difference = SnapshotDiff.between(before, after);
        difference.projects().stream()
                .filter(change -> change.after() == null)
                .forEach(change ->
                        actions.add("Shut down " + change.either().id().describe()));
        each(difference.datasets(), Dataset::id, old -> deleted(old.id()), this::changed);
        each(difference.tables(), Table::id, old -> gone(old, difference), this::changed);
        each(difference.routines(), Routine::id, old -> deleted(old.id()), this::changed);
        difference.policies().keySet().stream()
                .filter(id -> id.isLasting() && !newNames.contains(id))
                .sorted(Comparator.comparing(ResourceId::describe))
                .forEach(this::changedPolicy);
        return actions;
    }

    /** Of what went with its dataset or its project, only that is listed. */
    private <T> void each(
            List<SnapshotDiff.Change<T>> changes,
            Function<T, ResourceId> ids,
            Consumer<T> gone,
            BiConsumer<T, T> changed) {
        for (SnapshotDiff.Change<T> change : changes) {
            T old = change.before();
            T next = change.after();
            ResourceId id = ids.apply(change.either());
            if (old == null
                    || !before.exists(id)
                    || !id.isLasting()
                    || !id.parent().map(after::exists).orElse(true)) {
                continue;
            }
            if (next == null) {
                gone.accept(old);
            } else {
                changed.accept(old, next);
            }
        }
    }

    private void deleted(ResourceId id) {
        actions.add("Deleted " + id.describe());
    }

    private void changed(Dataset old, Dataset next) {
        String name = old.id().describe();
        expiration(
                "the default table expiration of " + name, old.defaultTableExpiration(), next.defaultTableExpiration());
        expiration(
                "the default partition expiration of " + name,
                old.defaultPartitionExpiration(),
                next.defaultPartitionExpiration());
    }

    private void gone(Table old, SnapshotDiff difference) {
        Optional<TableId> renamed = difference.tables().stream()
                .filter(change ->
                        change.before() == null && change.either().key().equals(old.key()))
                .map(change -> change.either().id())
                .findFirst();
        Instant expiration = old.options().expiration();
        if (renamed.isPresent()) {
            newNames.add(renamed.get());
            actions.add(
                    "Renamed " + old.id().describe() + " to " + renamed.get().table());
            changed(old, after.table(renamed.get()));
        } else if (expiration != null && !expiration.isAfter(now)) {
            actions.add("Deleted " + old.id().describe() + ", which had expired");
        } else {
            deleted(old.id());
        }
    }

    private void changed(Table old, Table next) {
        String name = next.id().describe();
        // A column's new type gives a table another key too, but its versions go on.
        boolean another = !old.key().equals(next.key()) && next.version() == 1;
        if (another || !old.definition().equals(next.definition())) {
            actions.add("Replaced " + name);
        } else {
            Set<Integer> kept = next.schema().columns().stream().map(Column::id).collect(Collectors.toSet());
            old.schema().columns().stream()
                    .filter(column -> !kept.contains(column.id()))
                    .forEach(column -> actions.add("Dropped the column " + column.name() + " of " + name));
        }
        if (!old.schema().equals(next.schema())
                && !old.schema().tagged().equals(next.schema().tagged())) {
            actions.add("Set the columns with policy tags of " + name + " to "
                    + next.schema().tagged());
        }
        expiration(
                "the expiration of " + name,
                old.options().expiration(),
                next.options().expiration());
        expiration(
                "the partition expiration of " + name,
                old.options().partitionExpiration(),
                next.options().partitionExpiration());
        if (actor == null
                && next.options().partitionExpiration() != null
                && next.files().rows() < old.files().rows()) {
            actions.add("Deleted the expired partitions of " + name);
        }
    }

    private void changed(Routine old, Routine next) {
        if (!old.body().equals(next.body())) {
            actions.add("Replaced " + old.id().describe());
        }
    }

    private void expiration(String which, @Nullable Object old, @Nullable Object next) {
        if (!Objects.equals(old, next)) {
            Object shown = next instanceof Duration age
                    ? (double) age.toMillis() / Duration.ofDays(1).toMillis() + " days"
                    : next;
            actions.add(shown == null ? "Removed " + which : "Set " + which + " to " + shown);
        }
    }

    private void changedPolicy(ResourceId id) {
        if (!after.exists(id)) {
            return;
        }
        Policy old = before.policy(id);
        Policy next = after.policy(id);
        String on = " on " + id.describe();
        next.grants().stream()
                .filter(grant -> !old.grants().contains(grant) && !isCreators(grant, id))
                .forEach(grant -> actions.add("Granted " + grant.role().id() + on + " to " + grant.member()));
        old.grants().stream()
                .filter(grant -> !next.grants().contains(grant))
                .forEach(grant -> actions.add("Revoked " + grant.role().id() + on + " from " + grant.member()
                        + (grant.view().isPresent() ? ", which ended its authorization" : "")));
        if (!old.restrictedColumns().equals(next.restrictedColumns())) {
            actions.add("Set the restricted columns" + on + " to " + new TreeSet<>(next.restrictedColumns()));
        }
    }

    private boolean isCreators(Grant grant, ResourceId id) {
        return !before.exists(id) && (actor == null || grant.equals(Grant.toUser(Role.DATA_OWNER, actor.name())));
    }
}
