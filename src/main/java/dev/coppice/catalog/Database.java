package dev.coppice.catalog;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataDirectory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcConnectionPool;
import org.h2.mvstore.MVStore;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The H2 database in the data directory. Its last migration's number is the directory's format version. */
public final class Database implements AutoCloseable {
    private final JdbcConnectionPool pool;
    private final JdbcClient sql;
    private final TransactionTemplate transactions;

    public Database(DataDirectory directory) {
        String url = "jdbc:h2:file:" + directory.catalog().resolve("catalog")
                + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;LOCK_TIMEOUT=30000";
        pool = JdbcConnectionPool.create(url, "", "");
        pool.setMaxConnections(64);
        sql = JdbcClient.create(pool);
        transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
        try {
            migrate(directory);
        } catch (RuntimeException e) {
            pool.dispose();
            throw e;
        }
    }

    private void migrate(DataDirectory directory) {
        Flyway flyway = Flyway.configure().dataSource(pool).load();
        MigrationInfo current = flyway.info().current();
        if (current != null && !current.getState().isResolved()) {
            throw CoppiceException.invalid("The data directory " + directory.root() + " has format version "
                    + current.getVersion() + ", which a newer Coppice wrote. Upgrade to open it.");
        }
        flyway.migrate();
    }

    /** For reads, and for writes that a crash may lose. */
    public JdbcClient sql() {
        return sql;
    }

    /** Makes the changes together or not at all. A crash soon afterwards may lose them. */
    public void transact(Consumer<JdbcClient> changes) {
        transactions.executeWithoutResult(status -> changes.accept(sql));
    }

    /** Like {@link #transact}, and on the disk when it returns. By itself H2 writes up to a second later. */
    public void transactDurably(Consumer<JdbcClient> changes) {
        transact(changes);
        sync();
    }

    /**
     * CHECKPOINT SYNC is not enough. If H2's background writer has just taken the changes, it finds none, and syncs before
     * they are written. An operation on the file store first waits for all writes that are under way.
     */
    private void sync() {
        try (Connection connection = pool.getConnection()) {
            SessionLocal session =
                    (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
            MVStore store = session.getDatabase().getStore().getMvStore();
            store.commit();
            store.executeFilestoreOperation(store::sync);
        } catch (SQLException e) {
            throw new UncategorizedSQLException("Syncing the catalog", null, e);
        }
    }

    @Override
    public void close() {
        pool.dispose();
    }
}
