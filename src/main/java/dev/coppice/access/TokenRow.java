package dev.coppice.access;

import dev.coppice.catalog.store.Inserts;
import java.time.Instant;
import java.util.List;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("API_TOKEN")
record TokenRow(@Id String hash, String id, String userName, String label, Instant created) {
    interface Repository extends ListCrudRepository<TokenRow, String>, Inserts<TokenRow> {
        List<TokenRow> findByUserNameOrderByCreated(String userName);

        void deleteByUserName(String userName);
    }
}
