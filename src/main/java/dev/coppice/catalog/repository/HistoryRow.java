package dev.coppice.catalog.repository;

import dev.coppice.catalog.snapshot.HistoryDiff;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.TableId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("TABLE_HISTORY")
record HistoryRow(
        @Id UUID id,
        String project,
        String dataset,
        String name,
        @Nullable UUID deletion) {
    interface Repository extends ListCrudRepository<HistoryRow, UUID>, Inserts<HistoryRow> {}

    static HistoryRow of(HistoryDiff.Owner owner) {
        TableId table = owner.table();
        return new HistoryRow(owner.history(), table.project(), table.dataset(), table.table(), owner.deletion());
    }
}
