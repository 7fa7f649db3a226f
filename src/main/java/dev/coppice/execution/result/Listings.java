package dev.coppice.execution.result;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Threads;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.metadata.User;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets a client page through a table as it was at the first page, though users change it and re-clustering moves its
 * rows. The files are kept for as long as pages keep being asked for.
 */
public final class Listings implements AutoCloseable {
    private static final Duration KEPT = Duration.ofMinutes(5);
    private static final long REVIEW_SECONDS = 1;

    private final Catalog catalog;
    private final TableData data;
    private final Clock clock;
    private final Map<Listed, Held> held = new HashMap<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("listings", 0));

    private record Listed(TableId id, String version) {}

    private record Held(Table table, Lease lease, Instant until) {}

    public Listings(Catalog catalog, TableData data, Clock clock) {
        this.catalog = catalog;
        this.data = data;
        this.clock = clock;
        timer.scheduleWithFixedDelay(this::review, REVIEW_SECONDS, REVIEW_SECONDS, TimeUnit.SECONDS);
    }

    /**
     * Access is checked for each page, as it is then.
     *
     * @param version what {@link Page#keep} gave for the page before; empty for the table as it is
     */
    public Page open(User user, TableId id, Predicate<Column> wanted, String version) {
        return new Page(user, id, wanted, version);
    }

    public final class Page implements AutoCloseable {
        private final TableId id;
        private final TableRows rows;
        private @Nullable Lease lease;
        private @Nullable Table table;

        private Page(User user, TableId id, Predicate<Column> wanted, String version) {
            this.id = id;
            Lease first = TimeDecorator.isIn(id) ? catalog.leaseWithPast() : catalog.lease();
            lease = first;
            try {
                rows = data.open(user, id, wanted, current -> {
                    Table listed = version.isEmpty() ? current : resume(new Listed(id, version), current);
                    table = listed;
                    return listed;
                });
            } catch (RuntimeException e) {
                first.close();
                throw e;
            }
        }

        public TableRows rows() {
            return rows;
        }

        /** Call it if another page follows. Returns the version to ask for, which is empty for a query's result. */
        public String keep() {
            if (table == null || lease == null) {
                return "";
            }
            Listed listed = new Listed(id, versionOf(table));
            synchronized (held) {
                if (held.putIfAbsent(
                                listed, new Held(table, lease, clock.instant().plus(KEPT)))
                        == null) {
                    lease = null;
                }
            }
            return listed.version;
        }

        @Override
        public void close() {
            rows.close();
            if (lease != null) {
                lease.close();
            }
        }
    }

    private Table resume(Listed listed, Table current) {
        Table table = current;
        synchronized (held) {
            Held kept = held.computeIfPresent(
                    listed,
                    (same, old) ->
                            new Held(old.table, old.lease, clock.instant().plus(KEPT)));
            if (kept != null) {
                table = current.withFiles(kept.table.files());
            }
        }
        if (!versionOf(table).equals(listed.version)) {
            throw CoppiceException.invalid(current.id().describe()
                    + " has changed since this pageToken was given. List its rows again from the start.");
        }
        return table;
    }

    /** The same for as long as an offset means the same row, with the same columns. */
    private static String versionOf(Table table) {
        Hasher hash =
                Hashing.murmur3_128().newHasher().putUnencodedChars(table.key().toString());
        table.schema()
                .columns()
                .forEach(column ->
                        hash.putInt(column.id()).putUnencodedChars(column.type().sql()));
        table.files().stream().forEach(file -> hash.putUnencodedChars(file.path()));
        return hash.hash().toString();
    }

    /** A lease delays the deletion of every table's files, so it is given up or exchanged for a new one where it can be. */
    private void review() {
        List<Lease> ended = new ArrayList<>();
        synchronized (held) {
            for (Listed listed : List.copyOf(held.keySet())) {
                held.computeIfPresent(listed, (same, old) -> reviewed(old, ended));
            }
        }
        ended.forEach(Lease::close);
    }

    private @Nullable Held reviewed(Held old, List<Lease> ended) {
        Lease fresh = catalog.lease();
        Optional<Table> current = fresh.snapshot()
                .findTable(old.table.id())
                .filter(table -> table.key().equals(old.table.key()));
        if (current.isEmpty() || clock.instant().isAfter(old.until)) {
            Collections.addAll(ended, old.lease, fresh);
            return null;
        }
        TableFiles files = current.get().files();
        boolean intact = files.equals(old.table.files())
                || Set.copyOf(files.list()).containsAll(old.table.files().list());
        ended.add(intact ? old.lease : fresh);
        return intact ? new Held(old.table, fresh, old.until) : old;
    }

    @Override
    public void close() {
        timer.shutdown();
        Threads.drain(timer);
        synchronized (held) {
            held.values().forEach(each -> each.lease.close());
            held.clear();
        }
    }
}
