package dev.coppice.catalog.repository;

import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableOptions;
import java.time.Instant;
import java.util.UUID;
import org.springframework.data.annotation.Id;
import org.springframework.data.repository.ListCrudRepository;

@org.springframework.data.relational.core.mapping.Table("CATALOG_TABLE")
record TableRow(
        @Id UUID tableKey,
        String project,
        String dataset,
        String name,
        long version,
        Instant created,
        Instant modified,
        String definition,
        String schema,
        String layout,
        String options) {
    interface Repository extends ListCrudRepository<TableRow, UUID>, Inserts<TableRow> {}

    static TableRow of(Table table) {
        TableId id = table.id();
        return new TableRow(
                table.key(),
                id.project(),
                id.dataset(),
                id.table(),
                table.version(),
                table.created(),
                table.modified(),
                Documents.write(table.definition()),
                Documents.write(table.schema()),
                Documents.write(table.layout()),
                Documents.write(table.options()));
    }

    Table toTable(TableFiles files) {
        return new Table(
                new TableId(project, dataset, name),
                tableKey,
                version,
                created,
                modified,
                Documents.read(definition, Definition.class),
                Documents.read(schema, Schema.class),
                Documents.read(layout, Layout.class),
                Documents.read(options, TableOptions.class),
                files);
    }
}
