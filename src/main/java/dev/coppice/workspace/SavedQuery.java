package dev.coppice.workspace;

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
}
