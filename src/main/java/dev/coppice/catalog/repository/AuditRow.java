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
        String MATCHING = " FROM audit WHERE :text = '' OR LOCATE(LOWER(:text), LOWER(CONCAT_WS(' ',"
                + " CAST(time AT TIME ZONE 'UTC' AS VARCHAR(19)), 'UTC', user_name, action))) > 0";

        @Query("SELECT *" + MATCHING + " ORDER BY id DESC LIMIT :count OFFSET :offset")
        List<AuditRow> findMatching(String text, long offset, int count);

        @Query("SELECT COUNT(*)" + MATCHING)
        long countMatching(String text);
    }

    static AuditRow of(AuditEntry entry) {
        return new AuditRow(null, entry.time(), entry.user(), entry.action());
    }

    AuditEntry toEntry() {
        return new AuditEntry(time, userName, action);
    }
}
