package dev.coppice.catalog;

import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.commit.Expiry;
import dev.coppice.catalog.repository.SnapshotStore;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.User;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * The catalog holds projects, datasets and table versions. Readers take an immutable snapshot from memory.
 * Writers take turns, and each change is on the disk before anyone sees it. An ephemeral server's stay in memory.
 */
public final class Catalog {
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
    private static final Duration TRIM_PAUSE = Duration.ofMinutes(1);

    private final SnapshotStore store;
    private final boolean ephemeral;
    private final Clock clock;
    private final HistoryBudget budget;
    private final Consumer<List<DataFile>> deleteFiles;
    private final ReentrantLock writing = new ReentrantLock();
    private final FileReferences references = new FileReferences();
    private final SavedCatalog saved;
    private final Readers readers = new Readers();
    private final Pins pins = new Pins();
    private final List<BiConsumer<Snapshot, Snapshot>> watchers = new CopyOnWriteArrayList<>();
    private volatile State state = new State(Snapshot.EMPTY, 0, Instant.MAX);
    private volatile Horizon firstDrop = Horizon.NEVER;
    private volatile long historyBytes;
    private volatile long lastErasure;
    private Instant lastTrim = Instant.MIN;

    /** These stay on the disk even while no table has them. */
    private final Set<String> checkpointed = new HashSet<>();

    private record State(Snapshot snapshot, long commit, Instant nextExpiry) {}

    public Catalog(Database database, Clock clock, HistoryBudget budget, Consumer<List<DataFile>> deleteFiles) {
        this.store = new SnapshotStore(database);
        this.ephemeral = database.isEphemeral();
        this.saved = new SavedCatalog(store, ephemeral, references);
        this.clock = clock;
        this.budget = budget;
        this.deleteFiles = deleteFiles;
        try {
            reload();
        } catch (JacksonException e) {
            // No checksum stands in the way of a catalog that was accepted as it is, or that has an earlier format.
            throw new CoppiceException(
                    Reason.INVALID,
                    "The catalog is damaged: a record cannot be read (" + e.getOriginalMessage()
                            + "). To get your data back, restore a backup into an empty folder.",
                    null,
                    e);
        }
        deleteDroppedFiles();
    }

    /** The catalog now, without whatever has expired. To read a table's files, take a {@link #lease()} instead. */
    public Snapshot snapshot() {
        State seen = state;
        while (isOutdated(seen)) {
            dropExpired();
            seen = state;
        }
        return seen.snapshot;
    }

    public Lease lease() {
        while (true) {
            snapshot();
            synchronized (readers) {
                State leased = state;
                if (!isOutdated(leased)) {
                    return lease(leased, false);
                }
            }
        }
    }

    /**
     * A lease that keeps the files of tables' histories too. It waits for a commit that is under way, so that no later
     * reader finds another past for a moment before this call.
     */
    public Lease leaseWithPast() {
        writing.lock();
        try {
            hideExpired(now());
            return lease(state, true);
        } finally {
            writing.unlock();
        }
    }

    private Lease lease(State leased, boolean withPast) {
        readers.add(leased.commit, withPast);
        return new Lease(leased.snapshot, () -> {
            readers.remove(leased.commit, withPast);
            deleteDroppedFiles();
        });
    }

    /** The caller has a lease that keeps these files. */
    public Pin pin(List<DataFile> files) {
        Pin pin = new Pin(files, pins, this::dropAgain);
        pins.add(pin);
        // That lease may be from before an erasure.
        if (readers.oldest(state.commit).present() < lastErasure) {
            inTurn(() -> {
                if (!files.stream().allMatch(references::isReferenced)) {
                    pin.close();
                }
            });
        }
        return pin;
    }

    /** Commits an erasure, after which no pin keeps a file that the catalog no longer has. */
    public void erase(Consumer<Draft> change) {
        commit(change);
        inTurn(() -> {
            lastErasure = state.commit;
            dropAgain(pins.removeFrom(file -> !references.isReferenced(file)));
        });
    }

    private void dropAgain(List<DataFile> files) {
        if (!files.isEmpty()) {
            inTurn(() -> {
                references.dropUnlessDropped(files);
                firstDrop = references.firstDrop();
            });
        }
    }

    /** For a writer the moment stands still, or its draft would bring back what expired under it. */
    private boolean isOutdated(State seen) {
        return !now().isBefore(seen.nextExpiry) && !writing.isHeldByCurrentThread();
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MICROS);
    }

    /** Readers stop seeing what has expired even if the catalog cannot be written. A later call then frees its files, as it does after a rewind. */
    public void dropExpired() {
        writing.lock();
        try {
            reloadIfInDoubt();
            Instant now = now();
            hideExpired(now);
            if (saved.isBehind(state.snapshot)) {
                save(new Draft(state.snapshot, now), List.of());
            }
        } catch (RuntimeException e) {
            hideExpired(now());
            LOG.debug("Could not drop what has expired", e);
        } finally {
            writing.unlock();
            deleteDroppedFiles();
        }
    }

    private void hideExpired(Instant now) {
        if (!now.isBefore(state.nextExpiry)) {
            Draft draft = new Draft(state.snapshot, now);
            Expiry.dropExpired(draft);
            finish(draft);
            saved.auditLater(draft);
            announce(draft.snapshot());
        }
    }

    /** Drops the past that has left its window, and then the oldest while there is too much. Call it often. */
    public void trimHistory() {
        if (pins.holdsAnyBack() && budget.shortfall().getAsLong() > 0) {
            dropAgain(pins.giveWay());
        }
        inTurn(() -> {
            if (now().isAfter(lastTrim.plus(TRIM_PAUSE))) {
                commit(draft -> new Erasure(draft).pastWindows());
                lastTrim = now();
            }
            if (!saved.isHolding()) {
                if (budget.excessWeight(references) > 0) {
                    commit(draft -> Crowding.relieve(draft, budget.excessWeight(references), budget.weight()));
                }
                commit(draft -> budget.enforce(draft, references, readers.oldest(state.commit)));
            }
        });
    }

    /** Call it before each write of some size, so that the past gives way to it. A failure here fails nobody. */
    public void makeRoom() {
        if ((historyBytes > 0 || pins.holdsAnyBack())
                && !writing.isHeldByCurrentThread()
                && budget.shortfall().getAsLong() > 0) {
            try {
                trimHistory();
            } catch (RuntimeException e) {
                LOG.debug("Could not make room", e);
            }
        }
    }

    /** A disk that is still full has no room even for a deletion's record. */
    private void finish(Draft draft) {
        draft.finish();
        if (budget.bytes() == 0 || (draft.snapshot() != state.snapshot && store.isDiskFull() && !hasRoomInHistory(0))) {
            new Erasure(draft).all();
        }
    }

    /** Whether files of this size could be kept for the past, if need be in place of all older ones. */
    public boolean hasRoomInHistory(long bytes) {
        return budget.bytes() > 0
                && bytes <= budget.bytes()
                && budget.shortfall().getAsLong() <= historyBytes;
    }

    /** The size of the files that only tables' histories have. */
    public long historyBytes() {
        return historyBytes;
    }

    /** A lease on the very state that the database holds while the action runs, since no commit can. */
    public Lease leaseWhile(Runnable action) {
        writing.lock();
        try {
            dropExpired();
            reloadIfInDoubt();
            Lease lease = leaseWithPast();
            try {
                action.run();
                return lease;
            } catch (RuntimeException e) {
                lease.close();
                throw e;
            }
        } finally {
            writing.unlock();
        }
    }

    /** Applies a change to the latest snapshot, atomically and durably. If the change throws, nothing happens. */
    public Snapshot commit(Consumer<Draft> change) {
        return commit(change, List.of());
    }

    /** @param written new files; those that no table has after the change are deleted */
    public Snapshot commit(Consumer<Draft> change, Collection<DataFile> written) {
        makeRoom();
        writing.lock();
        try {
            reloadIfInDoubt();
            Instant now = now();
            hideExpired(now);
            Draft draft = new Draft(state.snapshot, now);
            change.accept(draft);
            finish(draft);
            if (draft.snapshot() != state.snapshot
                    || !written.isEmpty()
                    || !draft.audited().isEmpty()) {
                save(draft, written);
            }
            return draft.snapshot();
        } finally {
            writing.unlock();
            deleteDroppedFiles();
        }
    }

    /** For a server without accounts: from now on any project can be used, and is recorded once something is put in it. */
    public void implyProjects() {
        inTurn(() -> publish(saved.implyProjects()));
    }

    /**
     * For start-up. Unless the catalog was seeded before, this runs the work, and saves all its commits as one. After a
     * failure or a kill, none of them has happened, and their files go.
     */
    public void seed(User user, String source, Runnable work) {
        if (store.isSeeded()) {
            return;
        }
        inTurn(saved::holdBack);
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            inTurn(() -> {
                saved.stopHolding();
                reload();
            });
            throw e;
        }
        inTurn(() -> {
            Set<DataFile> written = saved.stopHolding();
            commit(draft -> draft.audit(user, "Seeded from " + source, () -> store.markSeeded(source)), written);
            store.forgetDropped(
                    written.stream().filter(references::isReferenced).toList());
        });
    }

    /**
     * Keeps the files of the catalog as it is now, until the server stops.
     *
     * @return brings that catalog back, at once whatever its size: the next commit frees the files that it lacks
     */
    public Runnable checkpoint() {
        writing.lock();
        try {
            State kept = state;
            Stream.concat(
                            kept.snapshot.allTables().flatMap(table -> table.files().stream()),
                            kept.snapshot.allHistories().flatMap(TableHistory::keptFiles))
                    .forEach(file -> checkpointed.add(file.path()));
            return () -> inTurn(() -> rewind(kept));
        } finally {
            writing.unlock();
        }
    }

    private void rewind(State kept) {
        reloadIfInDoubt();
        state = new State(kept.snapshot, state.commit + 1, kept.nextExpiry);
    }

    private void inTurn(Runnable work) {
        writing.lock();
        try {
            work.run();
        } finally {
            writing.unlock();
            deleteDroppedFiles();
        }
    }

    /** Shows the watcher the catalog before and after each commit, just before anyone else can see the change. */
    public void watch(BiConsumer<Snapshot, Snapshot> watcher) {
        watchers.add(watcher);
    }

    /** The paths of all the files that tables and their histories have. */
    public Set<String> referencedPaths() {
        writing.lock();
        try {
            return references.paths();
        } finally {
            writing.unlock();
        }
    }

    /** The entries whose time, user or action holds the text, in any letter case. Newest first. */
    public List<AuditEntry> audit(String text, long offset, int count) {
        catchUpAudit();
        return store.audit(text, offset, count);
    }

    public long auditSize(String text) {
        catchUpAudit();
        return store.auditSize(text);
    }

    private void catchUpAudit() {
        if (ephemeral) {
            inTurn(() -> saved.saveAudit(() -> {}));
        }
    }

    private void save(Draft draft, Collection<DataFile> written) {
        saved.save(state.snapshot, draft, written, state.commit + 1);
        announce(draft.snapshot());
    }

    private void announce(Snapshot next) {
        watchers.forEach(watcher -> watcher.accept(state.snapshot, next));
        publish(next);
    }

    private void reloadIfInDoubt() {
        if (saved.isInDoubt()) {
            reload();
        }
    }

    private void reload() {
        publish(saved.load(state.commit + 1));
    }

    private void publish(Snapshot snapshot) {
        state = new State(snapshot, state.commit + 1, Expiry.next(snapshot));
        historyBytes = references.pastBytes();
        firstDrop = references.firstDrop();
    }

    /** Deletes what no reader can still see. A failure here fails nobody: the next start tries again. */
    private void deleteDroppedFiles() {
        // A reader that frees nothing does not wait for the writers.
        if (!readers.oldest(state.commit).hasReached(firstDrop)) {
            return;
        }
        writing.lock();
        try {
            List<DataFile> due = saved.isInDoubt() ? List.of() : references.takeUnseenBy(readers.oldest(state.commit));
            firstDrop = references.firstDrop();
            if (!due.isEmpty()) {
                List<DataFile> unreferenced = pins.holdBackFrom(due.stream()
                        .filter(file -> !references.isReferenced(file))
                        .toList());
                deleteFiles.accept(unreferenced.stream()
                        .filter(file -> !checkpointed.contains(file.path()))
                        .toList());
                store.forgetDropped(unreferenced);
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not delete files that no table has any more", e);
        } finally {
            writing.unlock();
        }
    }
}
