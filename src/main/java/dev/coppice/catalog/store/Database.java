package dev.coppice.catalog.store;

import com.google.common.base.Preconditions;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationInfoService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Opens the H2 database in the data directory, and makes its writes durable. Its last migration's number is the directory's format version. Writers take
 * turns, so the file never holds a table without its indexes' share of a change, or a change without its {@link CatalogDigest}.
 */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    private final DataDirectory directory;
    private final CheckedFile bytes;
    private final CatalogFile file;
    private final ReservedSpace reserve;
    private final JdbcClient sql;
    private final Supplier<Repositories> repositories;
    private final ReentrantLock writing = new ReentrantLock(true);
    private final Map<Object, Deferred> deferred = new LinkedHashMap<>();

    /** The last commit, if it has no commit marker yet. */
    private @Nullable CatalogDigest unmarked;

    /** From a write that failed until the file is found to take writes again. */
    private volatile boolean failing;

    private record Deferred(Runnable changes, Runnable saved) {}

    /** A write outside a transaction would be neither synced nor in the checksum, and so be damage at the next start. */
    private final class GuardedTemplate extends JdbcTemplate {
        GuardedTemplate() {
            super(file);
        }

        @Override
        protected void applyStatementSettings(Statement statement) throws SQLException {
            // Only a query has metadata.
            if (!writing.isHeldByCurrentThread()
                    && statement instanceof PreparedStatement prepared
                    && prepared.getMetaData() == null) {
                checkInTransaction();
            }
            super.applyStatementSettings(statement);
        }

        /** The one write that Spring Data does not prepare. */
        @Override
        public int update(String statement) {
            checkInTransaction();
            return super.update(statement);
        }

        private void checkInTransaction() {
            Preconditions.checkState(
                    writing.isHeldByCurrentThread(), "The catalog is written only within a transaction");
        }
    }

    /** Refuses a catalog that is damaged or out of date, and then has changed nothing. */
    public Database(DataDirectory directory) {
        this(directory, "file");
    }

    /** @param fileSystem the name of one of H2's */
    Database(DataDirectory directory, String fileSystem) {
        this(directory, fileSystem, directory.root().toFile());
    }

    /** @param disk tells how much space there is */
    Database(DataDirectory directory, String fileSystem, File disk) {
        this.directory = directory;
        bytes = new CheckedFile(directory.catalog().resolve("catalog.mv.db"), !directory.ephemeral());
        file = new CatalogFile(bytes, fileSystem);
        reserve = new ReservedSpace(directory, bytes.path(), disk);
        JdbcTemplate jdbc = new GuardedTemplate();
        sql = JdbcClient.create(jdbc);
        repositories = Suppliers.memoize(() -> new Repositories(jdbc));
        try {
            open(fileSystem);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private void open(String fileSystem) {
        IntegrityCheck inspection = new IntegrityCheck(directory, bytes.path());
        boolean isNew = !inspection.hasFile();
        if (!isNew && !inspect(inspection)) {
            Migrations.upgrade(file, fileSystem, inspection.isConsented());
            inspect(inspection);
        }
        reserve.refill();
        failing = Files.exists(bytes.path()) && !Files.isWritable(bytes.path());
        if (isNew || inspection.isConsented()) {
            // A new catalog is so small that H2 saves nothing of it before the end.
            save(() -> Migrations.apply(file, inspection.isConsented()), true);
            inspection.finish();
        } else if (!failing) {
            // This also gives a commit marker to a copy that lacks one.
            unmarked = CatalogDigest.read(sql).orElseThrow();
            settle();
        }
    }

    /** Returns whether it has the present format. */
    private boolean inspect(IntegrityCheck inspection) {
        try {
            MigrationInfoService migrations = Migrations.of(file).info();
            MigrationInfo current = migrations.current();
            if (current != null && !current.getState().isResolved()) {
                throw CoppiceException.invalid("The data directory " + directory.root() + " has format version "
                        + current.getVersion() + ", which a newer Coppice wrote. Upgrade to open it. If no newer one"
                        + " has used it, the catalog is damaged: restore a backup.");
            }
            Optional<CatalogDigest> digest = CatalogDigest.read(sql);
            return file.withChecksums(checksums -> {
                inspection.check(current != null, digest, checksums);
                return digest.isPresent() && migrations.pending().length == 0;
            });
        } catch (CoppiceException e) {
            throw e;
        } catch (RuntimeException | AssertionError | OutOfMemoryError | StackOverflowError e) {
            // H2 believes what it reads, such as the length of an array.
            throw inspection.unreadable(e);
        }
    }

    /** Whether it goes when the server stops, so that nothing need be written for a later start's sake. */
    public boolean isEphemeral() {
        return directory.ephemeral();
    }

    /** For what no repository can say. Like a repository, it refuses to write outside a transaction. */
    public JdbcClient sql() {
        return sql;
    }

    /** Implements a Spring Data repository. It reads at any time, and writes only within {@link #transact} and its like. */
    public <R extends Repository<?, ?>> R repository(Class<R> type) {
        return repositories.get().get(type);
    }

    /** Makes the changes together or not at all. They survive a kill, but a loss of power soon afterwards may undo them. */
    public void transact(Runnable changes) {
        write(changes, false);
    }

    /** Like {@link #transact}, and on the disk when it returns. */
    public void transactDurably(Runnable changes) {
        write(changes, true);
    }

    /**
     * Like {@link #transact}, but if the catalog cannot be written now, the changes go ahead of the next that it takes.
     *
     * @param key later changes with an equal one take the place of these
     * @param saved is told once they are made
     */
    public void transactOrDefer(Object key, Runnable changes, Runnable saved) {
        inTurn(() -> deferred.put(key, new Deferred(changes, saved)));
        try {
            transact(() -> {});
        } catch (CoppiceException | UncheckedIOException e) {
            LOG.debug("A change waits for the catalog", e);
        }
    }

    private void write(Runnable changes, boolean durably) {
        Preconditions.checkState(!writing.isHeldByCurrentThread(), "Transactions do not nest");
        inTurn(() -> {
            save(
                    () -> file.withChecksums(checksums -> {
                        deferred.values().forEach(waiting -> waiting.changes.run());
                        changes.run();
                        return CatalogDigest.advance(sql, checksums.ofChanges());
                    }),
                    durably);
            deferred.values().forEach(waiting -> waiting.saved.run());
            deferred.clear();
        });
    }

    private void save(Supplier<CatalogDigest> transaction, boolean durably) {
        inTurn(() -> reserve.spendOn(
                () -> {
                    refuseIf(fileFault());
                    try {
                        unmarked = file.save(transaction, durably);
                    } catch (RuntimeException e) {
                        unmarked = null;
                        if (Throwables.getRootCause(e) instanceof IOException cause) {
                            failing = true;
                            throw new UncheckedIOException(cause);
                        }
                        throw e;
                    }
                    if (directory.ephemeral()) {
                        unmarked = null;
                    } else if (file.isSynced()) {
                        CommitMarker.of(unmarked).write(directory);
                        unmarked = null;
                    }
                },
                failing));
    }

    /** Syncs the last commit, and has it witnessed. A failure here loses nothing. */
    private void settle() {
        CatalogDigest last = unmarked;
        try {
            if (last != null) {
                save(() -> last, true);
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not sync the catalog: {}", e.getMessage());
        }
    }

    public boolean isDiskFull() {
        return reserve.isDiskFull();
    }

    /** Why nothing can be added now, in words for anyone. */
    public Optional<String> fault() {
        return reserve.isDiskFull() && !bytes.isDamaged()
                ? Optional.of("The disk of the data directory is full. Free some space, as by dropping tables.")
                : fileFault();
    }

    /**
     * Throws, with nothing changed, if a write is sure to fail.
     *
     * @param adds whether it stores something new, which must not use up the space that is kept for deleting things
     */
    public void checkWritable(boolean adds) {
        if (adds) {
            refuseIf(fault());
        } else if (!reserve.isDiskFull()) {
            refuseIf(fileFault());
        }
    }

    private static void refuseIf(Optional<String> fault) {
        if (fault.isPresent()) {
            throw new CoppiceException(Reason.RESOURCES_EXCEEDED, fault.get());
        }
    }

    /** A write that fails closes H2 under its readers, so after one the file is tried without H2. */
    private Optional<String> fileFault() {
        if (bytes.isDamaged()) {
            return Optional.of("The catalog's file is damaged. Restart Coppice, which will say what to do.");
        }
        if (!failing) {
            return Optional.empty();
        }
        writing.lock();
        try {
            bytes.probe();
            failing = false;
            return Optional.empty();
        } catch (IOException e) {
            String why = e instanceof FileSystemException refusal
                    ? Objects.requireNonNullElse(refusal.getReason(), "Access is denied")
                    : e.getMessage();
            return Optional.of("The catalog cannot be written: " + why);
        } finally {
            writing.unlock();
        }
    }

    /** On a full disk, frees a little for a query's temporary file. */
    public void lendSpace() {
        reserve.lend();
    }

    /** Call it now and then, to take back the space that was lent or spent. */
    public void refillReserve() {
        reserve.refill();
    }

    /** Writes a zip of the catalog's file and its commit marker, by their names within the data directory. */
    public void copyTo(Path zip) {
        lendSpace();
        inTurn(() -> {
            try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)))) {
                out.setLevel(Deflater.BEST_SPEED);
                out.putNextEntry(new ZipEntry("catalog/" + bytes.path().getFileName()));
                file.copyTo(out);
                out.putNextEntry(new ZipEntry(CommitMarker.FILE));
                out.write(CommitMarker.of(CatalogDigest.read(sql).orElseThrow()).bytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void inTurn(Runnable work) {
        writing.lock();
        try {
            work.run();
        } finally {
            writing.unlock();
        }
    }

    @Override
    public void close() {
        settle();
        inTurn(file::close);
    }
}
