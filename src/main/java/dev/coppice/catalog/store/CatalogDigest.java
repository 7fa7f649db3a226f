package dev.coppice.catalog.store;

import java.security.SecureRandom;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The one row of the catalog that vouches for all the others.
 *
 * @param identity random, to tell one data directory's catalog from another's
 */
record CatalogDigest(long identity, long commits, long checksum) {
    static final String TABLE = "DIGEST";

    /** Empty before format 3. */
    static Optional<CatalogDigest> read(JdbcClient sql) {
        return sql.sql("SELECT 1 FROM information_schema.tables WHERE table_name = ?")
                .param(TABLE)
                .query(Integer.class)
                .optional()
                .flatMap(exists -> one(sql.sql("SELECT * FROM digest")));
    }

    /** Vouches for the catalog as it is. One that has a digest keeps its identity, as its {@link CommitMarker} may lag. */
    static CatalogDigest renew(JdbcClient sql, long checksum) {
        CatalogDigest digest = read(sql)
                .map(old -> new CatalogDigest(old.identity, old.commits + 1, checksum))
                .orElseGet(() -> new CatalogDigest(new SecureRandom().nextLong(), 0, checksum));
        sql.sql("DELETE FROM digest").update();
        sql.sql("INSERT INTO digest VALUES (?, ?, ?)")
                .params(digest.identity, digest.commits, digest.checksum)
                .update();
        return digest;
    }

    /** As the last step of a transaction. */
    static CatalogDigest advance(JdbcClient sql, long changes) {
        return one(sql.sql(
                                "SELECT * FROM FINAL TABLE (UPDATE digest SET commits = commits + 1, checksum = BITXOR(checksum, ?))")
                        .param(changes))
                .orElseThrow();
    }

    private static Optional<CatalogDigest> one(JdbcClient.StatementSpec query) {
        return query.query((row, index) -> new CatalogDigest(row.getLong(1), row.getLong(2), row.getLong(3)))
                .optional();
    }
}
