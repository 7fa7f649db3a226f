package dev.coppice.catalog;

import java.security.SecureRandom;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The one row of the catalog that vouches for all the others.
 *
 * @param identity random, to tell one data directory's catalog from another's
 */
record Seal(long identity, long commits, long checksum) {
    static final String TABLE = "SEAL";

    /** Empty before format 3. */
    static Optional<Seal> read(JdbcClient sql) {
        return sql.sql("SELECT 1 FROM information_schema.tables WHERE table_name = ?")
                .param(TABLE)
                .query(Integer.class)
                .optional()
                .flatMap(exists -> one(sql.sql("SELECT * FROM seal")));
    }

    /** Vouches for the catalog as it is. One that has a seal keeps its identity, as its {@link Witness} may lag. */
    static Seal renew(JdbcClient sql, long checksum) {
        Seal seal = read(sql)
                .map(old -> new Seal(old.identity, old.commits + 1, checksum))
                .orElseGet(() -> new Seal(new SecureRandom().nextLong(), 0, checksum));
        sql.sql("DELETE FROM seal").update();
        sql.sql("INSERT INTO seal VALUES (?, ?, ?)")
                .params(seal.identity, seal.commits, seal.checksum)
                .update();
        return seal;
    }

    /** As the last step of a transaction. */
    static Seal advance(JdbcClient sql, long changes) {
        return one(sql.sql(
                                "SELECT * FROM FINAL TABLE (UPDATE seal SET commits = commits + 1, checksum = BITXOR(checksum, ?))")
                        .param(changes))
                .orElseThrow();
    }

    private static Optional<Seal> one(JdbcClient.StatementSpec query) {
        return query.query((row, index) -> new Seal(row.getLong(1), row.getLong(2), row.getLong(3)))
                .optional();
    }
}
