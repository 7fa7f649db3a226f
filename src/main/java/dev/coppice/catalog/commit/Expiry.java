package dev.coppice.catalog.commit;

import com.google.common.collect.Comparators;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Expirations;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.type.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Tells when tables and partitions expire, and drops those that have. */
public final class Expiry {
    private static final Duration LONGEST_IF_ANONYMOUS = Duration.ofDays(30);

    private Expiry() {}

    /** A partition's age counts from its end. */
    public static Optional<Instant> of(Table table, PartitionId partition) {
        Duration age = table.options().partitionExpiration();
        Partitioning partitioning = table.layout().partitioning();
        return age == null || partitioning == null || partition.isSpecial()
                ? Optional.empty()
                : Optional.of(
                        Micros.toInstant(partitioning.lastKey(partition) + 1).plus(age));
    }

    /** The partitions that the table's partition expiration drops by this moment. */
    public static List<Partition> expired(Table table, Instant now) {
        return table.files().partitions().stream()
                .filter(partition -> of(table, partition.id())
                        .filter(end -> !end.isAfter(now))
                        .isPresent())
                .toList();
    }

    /** The first moment at which anything expires. */
    public static Instant next(Snapshot snapshot) {
        return snapshot.allTables()
                .map(Expiry::next)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private static Instant next(Table table) {
        Instant whole = Objects.requireNonNullElse(table.options().expiration(), Instant.MAX);
        if (table.options().partitionExpiration() == null) {
            return whole;
        }
        return table.files().partitions().stream()
                .flatMap(partition -> of(table, partition.id()).stream())
                .findFirst()
                .filter(whole::isAfter)
                .orElse(whole);
    }

    public static void dropExpired(Draft draft) {
        Instant now = draft.now();
        for (TableId id : draft.snapshot()
                .allTables()
                .filter(each -> !next(each).isAfter(now))
                .map(Table::id)
                .toList()) {
            // One that went before it may have taken its foreign keys along.
            Table table = draft.snapshot().table(id);
            Instant whole = table.options().expiration();
            if (whole != null && !whole.isAfter(now)) {
                draft.dropTable(id);
            } else {
                List<DataFile> expired = expired(table, now).stream()
                        .flatMap(partition -> partition.files().stream())
                        .toList();
                draft.change(
                        table,
                        table.replacingFiles(expired, List.of()),
                        Revision.Kind.EXPIRE,
                        RowChanges.ofFiles(expired, List.of()));
            }
        }
    }

    /** Whoever may run a query has an anonymous dataset, so nothing may stay there for good. */
    static void checkBounded(Table table, Instant now) {
        Instant expiration = table.options().expiration();
        if (table.id().isAnonymous() && (expiration == null || expiration.isAfter(now.plus(LONGEST_IF_ANONYMOUS)))) {
            throw CoppiceException.invalid(
                    table.id().describe() + " is in an anonymous dataset, so it must expire within "
                            + LONGEST_IF_ANONYMOUS.toDays() + " days");
        }
    }

    /** A table that inherits a partition expiration does not inherit the table expiration too. */
    public static Table withDefaults(Table table, Dataset dataset, Instant now) {
        TableOptions options = table.options();
        if (table.layout().partitioning() instanceof Partitioning.ByTime
                && dataset.defaultPartitionExpiration() != null) {
            return options.partitionExpiration() == null && !(table.definition() instanceof Definition.Snapshot)
                    ? table.withOptions(options.withPartitionExpiration(dataset.defaultPartitionExpiration()))
                    : table;
        }
        return options.expiration() == null && dataset.defaultTableExpiration() != null
                ? table.withOptions(options.withExpiration(
                        Comparators.min(now.plus(dataset.defaultTableExpiration()), Expirations.LATEST)))
                : table;
    }
}
