package dev.coppice.catalog.repository;

import dev.coppice.catalog.commit.AuditEntry;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("AUDIT")
record AuditRow(@Id @Nullable Long id, Instant time, String userName, String action) {
    interface Repository extends ListCrudRepository<AuditRow, Long> {
        @Query("SELECT * FROM audit ORDER BY id DESC LIMIT :count")
        List<AuditRow> findLatest(int count);
    }

    static AuditRow of(AuditEntry entry) {
        return new AuditRow(null, entry.time(), entry.user(), entry.action());
    }

    AuditEntry toEntry() {
        return new AuditEntry(time, userName, action);
    }
}
