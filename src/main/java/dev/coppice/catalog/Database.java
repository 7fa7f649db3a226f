package dev.coppice.catalog;

import com.google.common.base.Throwables;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The H2 database in the data directory. Its last migration's number is the directory's format version. Writers take
 * turns, so the file never holds a table without its indexes' share of a change.
 */
public final class Database implements AutoCloseable {
    private final CatalogFile file;
    private final JdbcClient sql;
    private final TransactionTemplate transactions;
    private final ReentrantLock writing = new ReentrantLock(true);

    public Database(DataDirectory directory) {
        this(directory, "file");
    }

    /** @param fileSystem the name of one of H2's */
    Database(DataDirectory directory, String fileSystem) {
        try {
            file = new CatalogFile(fileSystem + ":" + directory.catalog().resolve("catalog"));
        } catch (DataAccessException e) {
            throw new CoppiceException(
                    Reason.INVALID,
                    "The catalog in " + directory.catalog() + " cannot be opened. If it is damaged, restore a backup. "
                            + Throwables.getRootCause(e).getMessage(),
                    null,
                    e);
        }
        sql = JdbcClient.create(file);
        transactions = new TransactionTemplate(new DataSourceTransactionManager(file));
        try {
            migrate(directory);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private void migrate(DataDirectory directory) {
        Flyway flyway = Flyway.configure().dataSource(file).load();
        MigrationInfo current = flyway.info().current();
        if (current != null && !current.getState().isResolved()) {
            throw CoppiceException.invalid("The data directory " + directory.root() + " has format version "
                    + current.getVersion() + ", which a newer Coppice wrote. Upgrade to open it.");
        }
        // Nothing is saved in between, so a kill leaves no migration half done.
        file.save(flyway::migrate, true);
    }

    /** For reads, and for writes within a transaction. */
    public JdbcClient sql() {
        return sql;
    }

    /** Makes the changes together or not at all. They survive a kill, but a loss of power soon afterwards may undo them. */
    public void transact(Consumer<JdbcClient> changes) {
        write(changes, false);
    }

    /** Like {@link #transact}, and on the disk when it returns. */
    public void transactDurably(Consumer<JdbcClient> changes) {
        write(changes, true);
    }

    private void write(Consumer<JdbcClient> changes, boolean durably) {
        try {
            inTurn(() -> file.save(() -> transactions.executeWithoutResult(status -> changes.accept(sql)), durably));
        } catch (RuntimeException e) {
            throw Throwables.getRootCause(e) instanceof IOException cause ? new UncheckedIOException(cause) : e;
        }
    }

    void copyTo(Path zip) {
        inTurn(() -> sql.sql("BACKUP TO ?").param(zip.toString()).update());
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
        inTurn(file::close);
    }
}
