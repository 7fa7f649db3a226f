package dev.coppice.api;

import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.load.ExternalFiles;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.resource.SchemaEdit;
import dev.coppice.resource.TableService;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Translates tables from and to their JSON. */
@Component
final class TableResources {
    private static final String EXTERNAL = "externalDataConfiguration";

    private final Clock clock;
    private final ExternalFiles external;
    private final TableService tables;

    TableResources(Clock clock, ExternalFiles external, TableService tables) {
        this.tables = tables;
        this.external = external;
        this.clock = clock;
    }

    /** An external table's schema is detected, if it has none, from the files as this user may read them. */
    Table readNew(User user, TableId id, JsonNode resource) {
        Table table = read(id, resource);
        return withKeys(
                user,
                table.definition() instanceof Definition.External
                        ? external.define(user, table, new Progress())
                        : table,
                resource);
    }

    private static Table read(TableId id, JsonNode resource) {
        Schema schema = SchemaJson.read(schemaIn(resource).path("fields"));
        return Table.of(id, definition(resource, Definition.STORED), schema)
                .withLayout(Layouts.read(resource).resolve(schema))
                .withOptions(options(resource, TableOptions.NONE));
    }

    /** The table as a whole resource states it. */
    Table readChanged(User user, Table table, JsonNode resource) {
        Schema schema = schemaIn(resource).isObject()
                ? SchemaEdit.apply(table, SchemaJson.read(schemaIn(resource).path("fields")))
                : table.schema();
        return withKeys(
                user,
                table.withDefinition(definition(resource, table.definition()))
                        .withSchema(schema)
                        .withLayout(Layouts.read(resource).resolve(schema))
                        .withOptions(options(resource, table.options())),
                resource);
    }

    private Table withKeys(User user, Table table, JsonNode resource) {
        return TableConstraints.read(resource, table, parent -> tables.get(user, parent));
    }

    private static JsonNode schemaIn(JsonNode resource) {
        return (resource.hasNonNull("schema") ? resource : resource.path(EXTERNAL)).path("schema");
    }

    private static Definition definition(JsonNode resource, Definition otherwise) {
        if (resource.hasNonNull(EXTERNAL)) {
            return new Definition.External(FileOptions.read(resource.get(EXTERNAL)));
        }
        if (!resource.hasNonNull("view")) {
            return otherwise;
        }
        String query = Wire.required(resource.get("view"), "query");
        return otherwise instanceof Definition.View same && same.query().equals(query)
                ? same
                : new Definition.View(query);
    }

    private static TableOptions options(JsonNode resource, TableOptions base) {
        return Layouts.options(resource, base)
                .withLabelling(Labels.readLabelling(resource))
                .withStorage(StorageFields.read(resource, StorageOption.OF_TABLES, base.storage()))
                .withExpiration(Wire.int64(resource, "expirationTime")
                        .filter(millis -> millis > 0)
                        .map(Instant::ofEpochMilli)
                        .orElse(null));
    }

    /** What a list shows of a table, which tells nothing of its columns or its rows. */
    static ObjectNode summarize(Table table) {
        TableId id = table.id();
        ObjectNode resource = Wire.resource("table")
                .put("id", id.project() + ":" + id.dataset() + "." + id.table())
                .set("tableReference", Wire.reference(id))
                .put(
                        "type",
                        table.definition().isWritable() || table.isPast() || id.isResult()
                                ? "TABLE"
                                : table.definition().tableType())
                .put("creationTime", Wire.millis(table.created()));
        Labels.write(table.options().labelling().withDescription(""), resource);
        Layouts.write(table, resource);
        if (table.options().expiration() != null) {
            resource.put("expirationTime", Wire.millis(table.options().expiration()));
        }
        return resource;
    }

    static String etag(Table table) {
        return table.key() + "-" + table.version();
    }

    ObjectNode describe(Table table, String location, long historyBytes) {
        ObjectNode resource = summarize(table)
                .put("location", location)
                .put("lastModifiedTime", Wire.millis(table.modified()))
                .put("etag", etag(table))
                .set("schema", Wire.schema(table.schema()));
        Labels.write(table.options().labelling(), resource);
        TableConstraints.write(table, resource);
        StorageFields.write(table.options().storage(), resource);
        describeStorage(table, historyBytes, resource);
        if (table.definition() instanceof Definition.View view) {
            resource.putObject("view").put("query", view.query()).put("useLegacySql", false);
        } else if (table.definition() instanceof Definition.External files) {
            resource.set(EXTERNAL, FileOptions.write(files));
        } else if (table.definition() instanceof Definition.Snapshot snapshot) {
            resource.putObject("snapshotDefinition")
                    .put("snapshotTime", snapshot.taken().toString())
                    .set("baseTableReference", Wire.reference(snapshot.base()));
        } else if (table.definition() instanceof Definition.Clone clone) {
            resource.putObject("cloneDefinition")
                    .put("cloneTime", clone.taken().toString())
                    .set("baseTableReference", Wire.reference(clone.base()));
        }
        return resource;
    }

    private void describeStorage(Table table, long historyBytes, ObjectNode resource) {
        TableFiles files = table.files();
        Instant now = clock.instant();
        List<Partition> old = files.partitions().stream()
                .filter(partition -> partition.isLongTerm(now))
                .toList();
        long longTerm = old.stream().mapToLong(Partition::logicalBytes).sum();
        long longTermPhysical = old.stream().mapToLong(Partition::physicalBytes).sum();
        long physical = files.physicalBytes() + historyBytes;
        resource.put("numRows", Wire.number(files.rows()))
                .put("numBytes", Wire.number(files.logicalBytes()))
                .put("numTotalLogicalBytes", Wire.number(files.logicalBytes()))
                .put("numActiveLogicalBytes", Wire.number(files.logicalBytes() - longTerm))
                .put("numLongTermBytes", Wire.number(longTerm))
                .put("numLongTermLogicalBytes", Wire.number(longTerm))
                .put("numTotalPhysicalBytes", Wire.number(physical))
                .put("numActivePhysicalBytes", Wire.number(physical - longTermPhysical))
                .put("numLongTermPhysicalBytes", Wire.number(longTermPhysical))
                .put("numCurrentPhysicalBytes", Wire.number(files.physicalBytes()))
                .put("numTimeTravelPhysicalBytes", Wire.number(historyBytes));
        if (table.layout().partitioning() != null) {
            resource.put("numPartitions", Wire.number(files.partitions().size()));
        }
    }
}
