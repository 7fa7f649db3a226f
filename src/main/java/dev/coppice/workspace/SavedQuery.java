package dev.coppice.workspace;

import com.google.common.hash.Hashing;
import dev.coppice.catalog.store.Inserts;
import java.time.Instant;
import java.util.List;
import org.springframework.data.annotation.Id;
import org.springframework.data.repository.ListCrudRepository;

/**
 * A query that a user keeps under a name.
 *
 * @param id cannot be guessed, so whoever has it was given it
 */
public record SavedQuery(@Id String id, String owner, String name, String sql, Instant modified) {
    interface Repository extends ListCrudRepository<SavedQuery, String>, Inserts<SavedQuery> {
        List<SavedQuery> findByOwner(String owner);

        void deleteByOwner(String owner);
    }

    /** Tells its texts apart. A new name makes no new version. */
    public String version() {
        return versionOf(sql);
    }

    /** An editor has one kind of line ending, whichever it was given. */
    static String versionOf(String sql) {
        return Hashing.sha256()
                .hashUnencodedChars(sql.replace("\r\n", "\n").replace('\r', '\n'))
                .toString();
    }
}
