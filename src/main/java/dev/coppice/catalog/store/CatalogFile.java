package dev.coppice.catalog.store;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcConnectionPool;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * H2's file, run without H2's background threads. Each commit writes one chunk of changed pages, and a chunk's space is
 * free once none of its pages is live. One thread at a time may save.
 */
final class CatalogFile extends AbstractDataSource implements AutoCloseable {
    /**
     * MAX_COMPACT_TIME=0 spares a stop the compaction that is done here as the changes come. It is no cure for the commit
     * that H2 2.5.252 loses: that was shown after kills, on stock settings, and never after a clean close, with or without this.
     */
    private static final String SETTINGS =
            ";MAX_COMPACT_TIME=0;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;LOCK_TIMEOUT=30000;LAZY_QUERY_EXECUTION=TRUE";

    /**
     * After a kill, H2 finds its newest chunk by following up to 22 others from the file's header, so none of those may be
     * overwritten. H2's own rule, to keep what is younger than 45 seconds, keeps too few when idle and far too many when busy.
     */
    private static final int KEPT_VERSIONS = 32;

    private static final int MOST_UNSYNCED_VERSIONS = 8;

    /** After this much has changed, the live pages of the emptiest chunks move, if the file is mostly garbage. */
    private static final int CHANGES_PER_COMPACTION = 8 << 20;

    private static final int LEAST_PERCENT_LIVE = 50;

    private static final int COPY_SIZE = 1 << 20;

    private record Opened(JdbcConnectionPool pool, org.h2.engine.Database database) {
        MVStore store() {
            return database.getStore().getMvStore();
        }
    }

    private final CheckedFile bytes;
    private final String url;
    private final TransactionTemplate transactions = new TransactionTemplate(new DataSourceTransactionManager(this));
    private @Nullable Opened opened;
    private boolean closed;
    private long changedBytes;
    private long syncedVersion;
    private boolean synced;

    /** It is opened at its first use, and nothing is written to it before the first {@link #save}. */
    CatalogFile(CheckedFile bytes, String fileSystem) {
        this.bytes = bytes;
        url = "jdbc:h2:" + fileSystem + ":" + CatalogPath.mount(bytes) + SETTINGS;
    }

    Path path() {
        return bytes.path();
    }

    /** Runs in one transaction, which every statement of this thread joins. */
    <T> T withChecksums(Function<Checksums, T> use) {
        return Objects.requireNonNull(transactions.execute(status -> {
            Connection connection = DataSourceUtils.getConnection(this);
            try {
                return use.apply(new Checksums(sessionOf(connection)));
            } finally {
                DataSourceUtils.releaseConnection(connection, this);
            }
        }));
    }

    /** Puts another file in its place, atomically and durably. */
    synchronized void replaceWith(Path other) throws IOException {
        release();
        bytes.replaceWith(other);
    }

    private static SessionLocal sessionOf(Connection connection) {
        try {
            return (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
        } catch (SQLException e) {
            throw new CannotGetJdbcConnectionException("Could not reach the catalog", e);
        }
    }

    private static Opened open(String url) {
        JdbcConnectionPool pool = JdbcConnectionPool.create(url, "", "");
        pool.setMaxConnections(64);
        try (Connection connection = pool.getConnection()) {
            Opened opened = new Opened(pool, sessionOf(connection).getDatabase());
            // Zero ends H2's threads, but has any connection, a reader's too, save what a writer has half done.
            opened.store().setAutoCommitDelay(0);
            opened.store().setAutoCommitDelay(-1);
            opened.store().setVersionsToKeep(KEPT_VERSIONS);
            opened.store().setRetentionTime(0);
            return opened;
        } catch (SQLException e) {
            pool.dispose();
            throw new CannotGetJdbcConnectionException("Could not open the catalog", e);
        }
    }

    /** H2 gives up its file when a write fails, as on a full disk. Opening it again goes back to the last whole commit. */
    private synchronized Opened opened() {
        if (opened != null && !opened.store().isClosed()) {
            return opened;
        }
        return reopen(bytes.isDryRun() || !Files.isWritable(bytes.path()));
    }

    private synchronized Opened openedForWriting() {
        return opened == null || bytes.isDryRun() || opened.store().isClosed() ? reopen(false) : opened;
    }

    private Opened reopen(boolean dryRun) {
        if (closed) {
            throw new CannotGetJdbcConnectionException("The catalog is closed");
        }
        release();
        bytes.setDryRun(dryRun);
        opened = open(url);
        return opened;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return opened().pool.getConnection();
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    /** Runs a transaction, and writes it to the file. */
    <T> T save(Supplier<T> transaction, boolean durably) {
        // The same store throughout: if it fails, a new one would not have the transaction.
        MVStore store = openedForWriting().store();
        compactIfDue(store);
        T outcome = transaction.get();
        changedBytes += store.getUnsavedMemory();
        store.commit();
        if (store.isClosed()) {
            throw new DataAccessResourceFailureException("The catalog's file is closed", store.getPanicException());
        }
        // The version that is on the disk must stay among those that are kept.
        synced = durably || store.getCurrentVersion() >= syncedVersion + MOST_UNSYNCED_VERSIONS;
        if (synced) {
            store.sync();
            syncedVersion = store.getCurrentVersion();
        }
        return outcome;
    }

    /** Whether the last save reached the disk. */
    boolean isSynced() {
        return synced;
    }

    /** The file as of the last save. None may be under way. */
    void copyTo(OutputStream out) throws IOException {
        FileStore<?> file = opened().store().getFileStore();
        long size = file.size();
        for (long at = 0; at < size; at += COPY_SIZE) {
            ByteBuffer part = file.readFully(null, at, (int) Math.min(COPY_SIZE, size - at));
            out.write(part.array(), 0, part.limit());
        }
    }

    /** The work is in proportion to the changes, so an idle server does none. */
    private void compactIfDue(MVStore store) {
        if (changedBytes >= CHANGES_PER_COMPACTION) {
            store.compact(LEAST_PERCENT_LIVE, Ints.saturatedCast(changedBytes / 2));
            changedBytes = 0;
            store.commit();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        release();
        CatalogPath.unmount(bytes);
    }

    private void release() {
        if (opened == null) {
            return;
        }
        if ((opened.store().isClosed() || bytes.isDryRun()) && !opened.database.isClosing()) {
            opened.database.shutdownImmediately();
        }
        opened.pool.dispose();
        opened = null;
    }
}
